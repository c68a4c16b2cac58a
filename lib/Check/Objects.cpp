// Each format is read through its own class. Those report damage as errors, where the iterators of LLVM's
// ObjectFile would end the process.
#include "Objects.h"

#include "llvm/BinaryFormat/Magic.h"
#include "llvm/Object/COFF.h"
#include "llvm/Object/ELF.h"
#include "llvm/Object/MachO.h"
#include "llvm/Support/Endian.h"

using namespace llvm;
using namespace llvm::object;
using mlir::pmns::ObjectCode;
using Referent = ObjectCode::Referent;

static Error unfit() {
  return createStringError("not a relocatable ELF, Mach-O or COFF file for any of the targets");
}

static Expected<ObjectCode> begin(StringRef os, Triple::ArchType architecture) {
  if (const auto *platform = mlir::pmns::findPlatform(os, Triple::getArchTypeName(architecture)))
    return ObjectCode{platform};
  return unfit();
}

/// The 32 bits that a relocation will change.
static Expected<int32_t> fieldAt(StringRef section, uint64_t offset) {
  if (section.substr(offset).size() < 4)
    return createStringError("a relocation lies outside its section");
  return support::endian::read<int32_t, endianness::little>(section.data() + offset);
}

/// For symbols that have no size. The bytes of each function must so far run to the end of its section.
static void endEachAtTheNext(std::vector<ObjectCode::Function> &functions) {
  sort(functions, [](const auto &lhs, const auto &rhs) {
    return std::tie(lhs.place, lhs.name) < std::tie(rhs.place, rhs.name);
  });
  for (ObjectCode::Function &function : functions) {
    auto next = partition_point(functions, [&](const auto &each) { return each.place <= function.place; });
    if (next != functions.end() && next->place.first == function.place.first)
      function.bytes = function.bytes.take_front(next->place.second - function.place.second);
  }
}

namespace {

class ElfReader {
public:
  explicit ElfReader(const ELF64LEFile &file) : file(file) {}

  Expected<ObjectCode> read() {
    const ELF64LE::Ehdr &header = file.getHeader();
    bool isX86 = header.e_machine == ELF::EM_X86_64;
    if (header.getFileClass() != ELF::ELFCLASS64 || !(isX86 || header.e_machine == ELF::EM_AARCH64))
      return unfit();
    Expected<ObjectCode> code = begin("linux", isX86 ? Triple::x86_64 : Triple::aarch64);
    if (!code)
      return code;
    if (Error error = file.sections().moveInto(sections))
      return error;
    for (const ELF64LE::Shdr &table : sections)
      if (table.sh_type == ELF::SHT_SYMTAB)
        if (Error error = joinErrors(file.symbols(&table).moveInto(symbols),
                                     file.getStringTableForSymtab(table).moveInto(names)))
          return error;
    // An x86 branch counts from the end of its field, which the addend allows for.
    for (const ELF64LE::Shdr &table : sections)
      if (table.sh_type == ELF::SHT_RELA || table.sh_type == ELF::SHT_REL)
        if (Error error = readRelocations(table, isX86 ? 4 : 0, *code))
          return error;
    for (const ELF64LE::Sym &symbol : symbols)
      if (symbol.getType() == ELF::STT_FUNC && homeOf(symbol))
        if (Error error = readFunction(symbol, *code))
          return error;
    for (auto [number, section] : enumerate(sections))
      if (section.sh_type == ELF::SHT_PROGBITS && kindOf(section) == Referent::Constants)
        if (auto contents = expectedToOptional(file.getSectionContents(section)))
          code->constants[number] = toStringRef(*contents);
    return code;
  }

private:
  const ELF64LE::Shdr *homeOf(const ELF64LE::Sym &symbol) const {
    return symbol.isDefined() && symbol.st_shndx < sections.size() ? &sections[symbol.st_shndx] : nullptr;
  }

  static Referent::Kind kindOf(const ELF64LE::Shdr &section) {
    if (section.sh_flags & ELF::SHF_EXECINSTR)
      return Referent::Code;
    return section.sh_flags & ELF::SHF_WRITE ? Referent::Variables : Referent::Constants;
  }

  bool isPlain(uint32_t type) const {
    using namespace ELF;
    if (file.getHeader().e_machine == EM_X86_64)
      return type == R_X86_64_PC32 || type == R_X86_64_PLT32;
    return is_contained({R_AARCH64_CALL26, R_AARCH64_JUMP26, R_AARCH64_ADR_PREL_PG_HI21,
                         R_AARCH64_ADD_ABS_LO12_NC, R_AARCH64_LDST32_ABS_LO12_NC,
                         R_AARCH64_LDST64_ABS_LO12_NC, R_AARCH64_LDST128_ABS_LO12_NC},
                        type);
  }

  Error readRelocations(const ELF64LE::Shdr &table, int64_t bias, ObjectCode &code) const {
    ArrayRef<ELF64LE::Rela> entries;
    if (Error error = file.relas(table).moveInto(entries))
      return error;
    for (const ELF64LE::Rela &entry : entries) {
      if (entry.getSymbol(false) >= symbols.size())
        return createStringError("a relocation has no symbol");
      const ELF64LE::Sym &symbol = symbols[entry.getSymbol(false)];
      Referent referent{Referent::Unknown,
                        {symbol.st_shndx, symbol.st_value + entry.r_addend + bias},
                        isPlain(entry.getType(false))};
      if (const ELF64LE::Shdr *home = homeOf(symbol))
        referent.kind = kindOf(*home);
      code.relocations.try_emplace({table.sh_info, entry.r_offset}, referent);
    }
    return Error::success();
  }

  Error readFunction(const ELF64LE::Sym &symbol, ObjectCode &code) const {
    StringRef name;
    ArrayRef<uint8_t> contents;
    if (Error error = joinErrors(symbol.getName(names).moveInto(name),
                                 file.getSectionContents(*homeOf(symbol)).moveInto(contents)))
      return error;
    code.functions.push_back({name,
                              symbol.getBinding() != ELF::STB_LOCAL,
                              {symbol.st_shndx, symbol.st_value},
                              toStringRef(contents).substr(symbol.st_value, symbol.st_size)});
    return Error::success();
  }

  const ELF64LEFile &file;
  ArrayRef<ELF64LE::Shdr> sections;
  ArrayRef<ELF64LE::Sym> symbols;
  StringRef names;
};

/// Opening a Mach-O file checks that its tables lie inside it. Sections count from 1.
class MachOReader {
public:
  explicit MachOReader(const MachOObjectFile &file) : file(file) {}

  Expected<ObjectCode> read() {
    if (!file.is64Bit() || !file.isLittleEndian())
      return unfit();
    Expected<ObjectCode> code = begin("macos", file.getArch());
    if (!code)
      return code;
    for (const SectionRef &section : file.sections())
      sections.push_back(file.getSection64(section.getRawDataRefImpl()));
    for (const SymbolRef &entry : file.symbols()) {
      const MachO::nlist_64 &symbol =
          symbols.emplace_back(file.getSymbol64TableEntry(entry.getRawDataRefImpl()));
      StringRef name;
      if (Error error = entry.getName().moveInto(name))
        return error;
      // A name with no underscore is the assembler's own, unless it is exported.
      bool global = symbol.n_type & MachO::N_EXT;
      if (Referent own = referentOf(symbol);
          own.kind == Referent::Code && (name.consume_front("_") || global))
        code->functions.push_back(
            {name, global, own.destination, contents(symbol.n_sect).substr(own.destination.second)});
    }
    endEachAtTheNext(code->functions);
    for (const SectionRef &section : file.sections())
      if (kindOf(section.getIndex() + 1) == Referent::Code)
        if (Error error = readRelocations(section, *code))
          return error;
    for (size_t number = 1; number <= sections.size(); ++number)
      if (kindOf(number) == Referent::Constants)
        code->constants[number] = contents(number);
    return code;
  }

private:
  StringRef contents(size_t section) const {
    return file.getData().substr(sections[section - 1].offset, sections[section - 1].size);
  }

  Referent::Kind kindOf(size_t section) const {
    if (section == 0 || section > sections.size())
      return Referent::Unknown;
    const MachO::section_64 &header = sections[section - 1];
    if (header.flags & (MachO::S_ATTR_PURE_INSTRUCTIONS | MachO::S_ATTR_SOME_INSTRUCTIONS))
      return Referent::Code;
    return strncmp(header.segname, "__TEXT", sizeof header.segname) ? Referent::Variables
                                                                    : Referent::Constants;
  }

  Referent referentOf(const MachO::nlist_64 &symbol) const {
    bool isDefined = (symbol.n_type & (MachO::N_STAB | MachO::N_TYPE)) == MachO::N_SECT;
    if (!isDefined || kindOf(symbol.n_sect) == Referent::Unknown)
      return {Referent::Unknown};
    return {kindOf(symbol.n_sect), {symbol.n_sect, symbol.n_value - sections[symbol.n_sect - 1].addr}};
  }

  bool isPlain(unsigned type) const {
    using namespace MachO;
    if (file.getArch() == Triple::x86_64)
      return is_contained({X86_64_RELOC_BRANCH, X86_64_RELOC_SIGNED, X86_64_RELOC_SIGNED_1,
                           X86_64_RELOC_SIGNED_2, X86_64_RELOC_SIGNED_4},
                          type);
    return is_contained({ARM64_RELOC_BRANCH26, ARM64_RELOC_PAGE21, ARM64_RELOC_PAGEOFF12}, type);
  }

  Error readRelocations(const SectionRef &section, ObjectCode &code) const {
    bool isX86 = file.getArch() == Triple::x86_64;
    uint64_t number = section.getIndex() + 1;
    int64_t addend = 0; // On arm64 it is in the entry before.
    for (const RelocationRef &each : section.relocations()) {
      MachO::any_relocation_info entry = file.getRelocation(each.getRawDataRefImpl());
      unsigned type = file.getAnyRelocationType(entry), index = file.getPlainRelocationSymbolNum(entry);
      uint64_t offset = file.getAnyRelocationAddress(entry);
      if (!isX86 && type == MachO::ARM64_RELOC_ADDEND) {
        addend = SignExtend64<24>(index);
        continue;
      }
      bool bySymbol = file.getPlainRelocationExternal(entry);
      if (bySymbol && index >= symbols.size())
        return createStringError("a relocation has no symbol");
      Expected<int32_t> field = fieldAt(contents(number), offset);
      if (!field)
        return field.takeError();
      Referent referent = bySymbol ? referentOf(symbols[index]) : Referent{kindOf(index)};
      referent.destination.second += isX86 ? *field : std::exchange(addend, 0);
      if (!bySymbol && referent.kind != Referent::Unknown) // The field leads there as the file is laid out.
        referent.destination = {index,
                                sections[number - 1].addr + offset + 4 + *field - sections[index - 1].addr};
      referent.isPlain = isPlain(type) && (bySymbol || isX86);
      bool isBranch = isX86 ? type == MachO::X86_64_RELOC_BRANCH
                            : type == MachO::ARM64_RELOC_BRANCH26 && !SignExtend32<26>(*field);
      if (referent.kind == Referent::Code && !(bySymbol && isBranch))
        referent.kind = Referent::Unknown;
      code.relocations.try_emplace({number, offset}, referent);
    }
    return Error::success();
  }

  const MachOObjectFile &file;
  std::vector<MachO::section_64> sections;
  std::vector<MachO::nlist_64> symbols;
};

/// Sections count from 1.
class CoffReader {
public:
  explicit CoffReader(const COFFObjectFile &file) : file(file) {}

  Expected<ObjectCode> read() {
    Expected<ObjectCode> code = begin("windows", file.getArch());
    if (!code)
      return code;
    for (uint32_t index = 0; index < file.getNumberOfSymbols(); ++index) {
      Expected<COFFSymbolRef> symbol = file.getSymbol(index);
      if (Error error = symbol ? readSymbol(*symbol, *code) : symbol.takeError())
        return error;
      index += symbol->getNumberOfAuxSymbols();
    }
    endEachAtTheNext(code->functions);
    for (uint32_t number = 1; number <= file.getNumberOfSections(); ++number)
      if (kindOf(number) == Referent::Code)
        if (Error error = readRelocations(number, *code))
          return error;
    for (uint32_t number = 1; number <= file.getNumberOfSections(); ++number)
      if (ArrayRef<uint8_t> contents; kindOf(number) == Referent::Constants &&
                                      !errorToBool(file.getSectionContents(header(number), contents)))
        code->constants[number] = toStringRef(contents);
    return code;
  }

private:
  const coff_section *header(int64_t section) const {
    return expectedToOptional(file.getSection(static_cast<int32_t>(section))).value_or(nullptr);
  }

  Referent::Kind kindOf(int64_t section) const {
    const coff_section *found = header(section);
    if (!found)
      return Referent::Unknown;
    if (found->Characteristics & (COFF::IMAGE_SCN_CNT_CODE | COFF::IMAGE_SCN_MEM_EXECUTE))
      return Referent::Code;
    return found->Characteristics & COFF::IMAGE_SCN_MEM_WRITE ? Referent::Variables : Referent::Constants;
  }

  Error readSymbol(COFFSymbolRef symbol, ObjectCode &code) const {
    int32_t section = symbol.getSectionNumber();
    bool isFunction = symbol.getComplexType() == COFF::IMAGE_SYM_DTYPE_FUNCTION || symbol.isExternal();
    if (!isFunction || kindOf(section) != Referent::Code)
      return Error::success();
    StringRef name;
    ArrayRef<uint8_t> contents;
    if (Error error = joinErrors(file.getSymbolName(symbol).moveInto(name),
                                 file.getSectionContents(header(section), contents)))
      return error;
    code.functions.push_back({name,
                              symbol.isExternal(),
                              {section, symbol.getValue()},
                              toStringRef(contents).substr(symbol.getValue())});
    return Error::success();
  }

  Error readRelocations(uint32_t section, ObjectCode &code) const {
    ArrayRef<uint8_t> contents;
    if (Error error = file.getSectionContents(header(section), contents))
      return error;
    ArrayRef<coff_relocation> entries = file.getRelocations(header(section));
    if (!entries.empty() && !entries.data())
      return createStringError("a section's relocations lie outside the file");
    for (const coff_relocation &entry : entries) {
      Expected<COFFSymbolRef> symbol = file.getSymbol(entry.SymbolTableIndex);
      if (!symbol)
        return symbol.takeError();
      Expected<int32_t> addend = fieldAt(toStringRef(contents), entry.VirtualAddress);
      if (!addend)
        return addend.takeError();
      int32_t home = symbol->getSectionNumber();
      Referent referent{kindOf(home),
                        {home, int64_t{symbol->getValue()} + *addend},
                        entry.Type == COFF::IMAGE_REL_AMD64_REL32};
      if (referent.kind == Referent::Code && !referent.isPlain)
        referent.kind = Referent::Unknown;
      code.relocations.try_emplace({section, entry.VirtualAddress}, referent);
    }
    return Error::success();
  }

  const COFFObjectFile &file;
};

} // namespace

Expected<ObjectCode> mlir::pmns::readObject(StringRef file) {
  MemoryBufferRef buffer(file, "the object");
  switch (identify_magic(file)) {
  case file_magic::elf_relocatable: {
    auto opened = ELF64LEFile::create(file);
    return opened ? ElfReader(*opened).read() : opened.takeError();
  }
  case file_magic::macho_object: {
    auto opened = ObjectFile::createMachOObjectFile(buffer);
    return opened ? MachOReader(**opened).read() : opened.takeError();
  }
  case file_magic::coff_object: {
    auto opened = COFFObjectFile::create(buffer);
    return opened ? CoffReader(**opened).read() : opened.takeError();
  }
  default:
    return unfit();
  }
}
