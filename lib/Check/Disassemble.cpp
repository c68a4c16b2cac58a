// What LLVM's disassembler knows about an object. The analyses are in frontend/pmns/check and prove.
#include "Objects.h"
#include "pmns-c/Check.h"
#include "pmns/Target/Machine.h"

#include "mlir/CAPI/Support.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/MC/MCContext.h"
#include "llvm/MC/MCDisassembler/MCDisassembler.h"
#include "llvm/MC/MCInstPrinter.h"
#include "llvm/MC/MCInstrAnalysis.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/MCTargetOptions.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/JSON.h"

using namespace llvm;
using mlir::pmns::ObjectCode;

namespace {
class Reader {
public:
  Reader(const ObjectCode &object, const mlir::pmns::Machine &machine, const Target &target,
         const Triple &triple)
      : object(object), decoding(machine.decoding()), registers(target.createMCRegInfo(triple.str())),
        syntax(target.createMCAsmInfo(*registers, triple.str(), MCTargetOptions())),
        features(target.createMCSubtargetInfo(triple.str(), "", decoding.features)),
        opcodes(target.createMCInstrInfo()), context(triple, syntax.get(), registers.get(), features.get()),
        decoder(target.createMCDisassembler(*features, context)),
        analysis(target.createMCInstrAnalysis(opcodes.get())),
        printer(target.createMCInstPrinter(triple, decoding.syntax, *syntax, *opcodes, *registers)) {}

  /// A piece at a time, for the whole as one `json::Value` would take 200 times the object's size.
  void write(raw_ostream &os) {
    json::OStream out(os);
    out.object([&] {
      out.attribute("architecture", object.platform->architecture);
      out.attribute("os", object.platform->os);
      out.attributeArray("functions", [&] {
        for (const ObjectCode::Function &function : object.functions)
          out.value(read(function));
      });
      out.attributeArray("forms", [&] {
        for (const std::string &form : forms)
          out.rawValue(form);
      });
      out.attributeArray("constants", [&] {
        for (auto [section, bytes] : object.constants)
          out.value(json::Array{section, toHex(bytes)});
      });
      out.attribute("addresses", std::move(addresses));
    });
  }

private:
  json::Object read(const ObjectCode::Function &function) {
    auto [section, start] = function.place;
    ArrayRef<uint8_t> rest = arrayRefFromStringRef(function.bytes);
    json::Array code;
    for (uint64_t address = start, size = 0; !rest.empty(); address += size, rest = rest.drop_front(size)) {
      MCInst instruction;
      bool valid =
          decoder->getInstruction(instruction, size, rest, address, nulls()) == MCDisassembler::Success;
      size = std::clamp<uint64_t>(size, 1, rest.size());
      auto [entry, isNew] = known.try_emplace(toStringRef(rest.take_front(size)), forms.size());
      if (isNew)
        raw_string_ostream(forms.emplace_back())
            << json::Value(valid ? describe(instruction) : json::Object{{"text", "(undecodable)"}});
      code.push_back(
          json::Array{address, entry->second, valid ? target(instruction, section, address, size) : nullptr});
    }
    StringRef name = function.name;
    return json::Object{{"name", json::isUTF8(name) ? name.str() : json::fixUTF8(name)},
                        {"global", function.global},
                        {"section", section},
                        {"start", start},
                        {"code", std::move(code)}};
  }

  static json::Value describe(const ObjectCode::Referent &referent) {
    switch (referent.kind) {
    case ObjectCode::Referent::Code:
      return json::Array{referent.destination.first, referent.destination.second};
    case ObjectCode::Referent::Variables:
      return "variables";
    case ObjectCode::Referent::Constants:
      return "constants";
    default:
      return "external";
    }
  }

  json::Value target(const MCInst &instruction, uint64_t section, uint64_t address, uint64_t size) {
    auto found = object.relocations.lower_bound({section, address});
    if (found != object.relocations.end() && found->first < std::pair(section, address + size)) {
      const ObjectCode::Referent &referent = found->second;
      constexpr uint64_t kField = 4;
      auto offset =
          static_cast<int64_t>(referent.destination.second + address + size - found->first.second - kField);
      if (referent.isPlain && referent.kind != ObjectCode::Referent::Code)
        addresses.push_back(json::Array{section, address, referent.destination.first, offset});
      return describe(referent);
    }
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

  const ObjectCode &object;
  mlir::pmns::Machine::Decoding decoding;
  std::unique_ptr<MCRegisterInfo> registers;
  std::unique_ptr<MCAsmInfo> syntax;
  std::unique_ptr<MCSubtargetInfo> features;
  std::unique_ptr<MCInstrInfo> opcodes;
  MCContext context;
  std::unique_ptr<MCDisassembler> decoder;
  std::unique_ptr<MCInstrAnalysis> analysis;
  std::unique_ptr<MCInstPrinter> printer;
  StringMap<size_t> known;
  /// As JSON.
  std::vector<std::string> forms;
  /// The place of each instruction that refers to data, and then that of the data.
  json::Array addresses;
};
} // namespace

static Error disassemble(StringRef object, raw_ostream &os) {
  Expected<ObjectCode> code = mlir::pmns::readObject(object);
  if (!code)
    return code.takeError();
  const auto *row = find_if(mlir::pmns::targets(), [&](const mlir::pmns::Target &each) {
    return each.architecture.name == code->platform->architecture;
  });
  const mlir::pmns::Machine &machine = row->architecture.machine(); // This starts the back end.
  Triple triple(row->architecture.triple);
  std::string error;
  const Target *target = TargetRegistry::lookupTarget(triple.str(), error);
  if (!target)
    return createStringError(error);
  Reader(*code, machine, *target, triple).write(os);
  return Error::success();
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
