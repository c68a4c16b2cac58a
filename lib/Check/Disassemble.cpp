// What LLVM's disassembler knows about an object. The analysis is in frontend/pmns/check.
#include "pmns-c/Check.h"
#include "pmns/Target/Machine.h"

#include "mlir/CAPI/Support.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrAnalysis.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Object/ELF.h"
#include "llvm/Support/JSON.h"

#include <map>

using namespace llvm;
using namespace llvm::object;
using mlir::pmns::Architecture;

namespace {
// ELFFile reports damage as errors, where ObjectFile's iterators would end the process.
using File = ELF64LEFile;
using Section = ELF64LE::Shdr;
using Symbol = ELF64LE::Sym;

class Reader {
public:
  Reader(const File &file, const Architecture &architecture, const Target &target, const Triple &triple)
      : file(file), architecture(architecture), decoding(architecture.machine().decoding()),
        registers(target.createMCRegInfo(triple.str())),
        syntax(target.createMCAsmInfo(*registers, triple.str(), MCTargetOptions())),
        features(target.createMCSubtargetInfo(triple.str(), "", decoding.features)),
        opcodes(target.createMCInstrInfo()), context(triple, syntax.get(), registers.get(), features.get()),
        decoder(target.createMCDisassembler(*features, context)),
        analysis(target.createMCInstrAnalysis(opcodes.get())),
        printer(target.createMCInstPrinter(triple, decoding.syntax, *syntax, *opcodes, *registers)) {}

  Error write(raw_ostream &os) {
    if (Error error = file.sections().moveInto(sections))
      return error;
    for (const Section &table : sections)
      if (table.sh_type == ELF::SHT_SYMTAB)
        if (Error error = joinErrors(file.symbols(&table).moveInto(symbols),
                                     file.getStringTableForSymtab(table).moveInto(names)))
          return error;
    for (const Section &table : sections)
      if (table.sh_type == ELF::SHT_RELA || table.sh_type == ELF::SHT_REL)
        if (Error error = readRelocations(table))
          return error;
    json::Array functions;
    for (const Symbol &symbol : symbols)
      if (symbol.getType() == ELF::STT_FUNC && homeOf(symbol))
        if (Error error = readFunction(symbol, functions))
          return error;
    os << json::Value(json::Object{{"architecture", architecture.name},
                                   {"functions", std::move(functions)},
                                   {"forms", std::move(forms)}});
    return Error::success();
  }

private:
  const Section *homeOf(const Symbol &symbol) const {
    return symbol.isDefined() && symbol.st_shndx < sections.size() ? &sections[symbol.st_shndx] : nullptr;
  }

  Error readRelocations(const Section &table) {
    ArrayRef<ELF64LE::Rela> entries;
    if (Error error = file.relas(table).moveInto(entries))
      return error;
    for (const ELF64LE::Rela &entry : entries) {
      if (entry.getSymbol(false) >= symbols.size())
        return createStringError("a relocation has no symbol");
      const Symbol &symbol = symbols[entry.getSymbol(false)];
      const Section *home = homeOf(symbol);
      json::Value referent = !home ? "external" : home->sh_flags & ELF::SHF_WRITE ? "variables" : "constants";
      if (home && home->sh_flags & ELF::SHF_EXECINSTR)
        referent =
            json::Array{unsigned{symbol.st_shndx}, symbol.st_value + entry.r_addend + decoding.branchBias};
      relocations.try_emplace({table.sh_info, entry.r_offset}, std::move(referent));
    }
    return Error::success();
  }

  Error readFunction(const Symbol &symbol, json::Array &functions) {
    StringRef name;
    ArrayRef<uint8_t> contents;
    if (Error error = joinErrors(symbol.getName(names).moveInto(name),
                                 file.getSectionContents(*homeOf(symbol)).moveInto(contents)))
      return error;
    uint64_t section = symbol.st_shndx, start = symbol.st_value;
    ArrayRef<uint8_t> rest = arrayRefFromStringRef(toStringRef(contents).substr(start, symbol.st_size));
    json::Array code;
    for (uint64_t address = start, size = 0; !rest.empty(); address += size, rest = rest.drop_front(size)) {
      MCInst instruction;
      bool valid =
          decoder->getInstruction(instruction, size, rest, address, nulls()) == MCDisassembler::Success;
      size = std::clamp<uint64_t>(size, 1, rest.size());
      auto [entry, isNew] = known.try_emplace(toStringRef(rest.take_front(size)), forms.size());
      if (isNew)
        forms.push_back(valid ? describe(instruction) : json::Object{{"text", "(undecodable)"}});
      code.push_back(
          json::Array{address, entry->second, valid ? target(instruction, section, address, size) : nullptr});
    }
    functions.push_back(json::Object{{"name", json::isUTF8(name) ? name.str() : json::fixUTF8(name)},
                                     {"global", symbol.getBinding() != ELF::STB_LOCAL},
                                     {"section", section},
                                     {"start", start},
                                     {"code", std::move(code)}});
    return Error::success();
  }

  json::Value target(const MCInst &instruction, uint64_t section, uint64_t address, uint64_t size) const {
    auto found = relocations.lower_bound({section, address});
    if (found != relocations.end() && found->first < std::pair(section, address + size))
      return found->second;
    uint64_t destination = 0;
    if ((analysis->isBranch(instruction) || analysis->isCall(instruction)) &&
        analysis->evaluateBranch(instruction, address, size, destination))
      return json::Array{section, destination};
    return nullptr;
  }

  json::Object describe(const MCInst &instruction) {
    const MCInstrDesc &opcode = opcodes->get(instruction.getOpcode());
    json::Array defs, uses;
    for (auto [index, operand] : enumerate(instruction))
      if (operand.isReg() && operand.getReg())
        (index < opcode.getNumDefs() ? defs : uses).push_back(registers->getName(operand.getReg()));
    for (MCPhysReg implicit : opcode.implicit_defs())
      defs.push_back(registers->getName(implicit));
    for (MCPhysReg implicit : opcode.implicit_uses())
      uses.push_back(registers->getName(implicit));
    std::string text;
    raw_string_ostream os(text);
    printer->printInst(&instruction, 0, "", *features, os);
    return json::Object{{"text", text},
                        {"defs", std::move(defs)},
                        {"uses", std::move(uses)},
                        {"loads", opcode.mayLoad()},
                        {"stores", opcode.mayStore()}};
  }

  const File &file;
  ArrayRef<Section> sections;
  ArrayRef<Symbol> symbols;
  StringRef names;
  const Architecture &architecture;
  mlir::pmns::Machine::Decoding decoding;
  std::unique_ptr<MCRegisterInfo> registers;
  std::unique_ptr<MCAsmInfo> syntax;
  std::unique_ptr<MCSubtargetInfo> features;
  std::unique_ptr<MCInstrInfo> opcodes;
  MCContext context;
  std::unique_ptr<MCDisassembler> decoder;
  std::unique_ptr<MCInstrAnalysis> analysis;
  std::unique_ptr<MCInstPrinter> printer;
  std::map<std::pair<uint64_t, uint64_t>, json::Value> relocations;
  StringMap<size_t> known;
  json::Array forms;
};
} // namespace

static Error disassemble(StringRef object, raw_ostream &os) {
  auto file = File::create(object);
  if (!file)
    return file.takeError();
  const ELF64LE::Ehdr &header = file->getHeader();
  const auto *row = find_if(mlir::pmns::targets(), [&](const mlir::pmns::Target &each) {
    return each.architecture.machine().decoding().elfMachine == header.e_machine;
  });
  if (!header.checkMagic() || header.getFileClass() != ELF::ELFCLASS64 || header.e_type != ELF::ET_REL ||
      row == mlir::pmns::targets().end())
    return createStringError("not a relocatable 64-bit ELF file for any of the targets");
  Triple triple(row->architecture.triple);
  std::string error;
  const Target *target = TargetRegistry::lookupTarget(triple.str(), error);
  if (!target)
    return createStringError(error);
  return Reader(*file, row->architecture, *target, triple).write(os);
}

bool pmnsDisassemble(MlirStringRef object, MlirStringCallback out, void *data) {
  std::string text;
  raw_string_ostream os(text);
  Error error = disassemble(unwrap(object), os);
  bool failed = static_cast<bool>(error);
  if (failed)
    text = toString(std::move(error));
  out(wrap(StringRef(text)), data);
  return !failed;
}
