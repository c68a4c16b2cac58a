// What the dialects of representations have in common.
#ifndef PMNS_MODARITH_REPRESENTATION_TD
#define PMNS_MODARITH_REPRESENTATION_TD

include "pmns/Dialect/ModArith/Types.td"

class Representation_Dialect<string dialect> : Dialect {
  let name = dialect;
  let cppNamespace = "::mlir::" # dialect;
  let useDefaultTypePrinterParser = 1;
  let useDefaultAttributePrinterParser = 1;
  let dependentDialects = ["::mlir::modarith::ModArithDialect"];
}

// It holds the dialect's `System`, a subclass of `modarith::Representation`.
class Representation_SystemAttr<Dialect dialect>
    : AttrDef<dialect, "System", [DeclareAttrInterfaceMethods<RepresentationAttrInterface>]> {
  let mnemonic = "system";
  let summary = "A checked parameter set";
  let parameters = (ins StrFunc<"::mlir::modarith::Shared<" # dialect.cppNamespace # "::System>">.result:$shared);
  let hasCustomAssemblyFormat = 1;
}

class Representation_Type<AttrDef system, string name, string text, bit wide>
    : TypeDef<system.dialect, name, [EncodedTypeInterface]> {
  let mnemonic = !tolower(name);
  let summary = text;
  let parameters = (ins system:$system);
  let assemblyFormat = "`<` qualified($system) `>`";
  let extraClassDeclaration = "bool isWide() const { return " # !if(wide, "true", "false") # "; }";
}

// Prose, and then a whole module: the aliases, and a function whose body is `lines`.
class Representation_Doc<string prose, list<string> aliases, string arguments, list<string> lines> {
  string text = prose # FunctionExample<arguments, lines, aliases>.text;
}

// Prose, and then a b + c d as it is before any representation.
class Representation_Before<string prose, string element = "101"> : Representation_Doc<prose,
    ["!f = !modarith.elem<" # element # ">"], "%a: !f, %b: !f, %c: !f, %d: !f", [
      "%ab = modarith.mul %a, %b : !f",
      "%cd = modarith.mul %c, %d : !f",
      "%r = modarith.add %ab, %cd : !f"]>;

#endif
