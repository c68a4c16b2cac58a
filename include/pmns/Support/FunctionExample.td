#ifndef PMNS_FUNCTIONEXAMPLE_TD
#define PMNS_FUNCTIONEXAMPLE_TD

// The end of a description: a whole module, with any aliases and one function around the given lines.
class FunctionExample<string arguments, list<string> lines, list<string> aliases = []> {
  string text = "\n    ```mlir\n    " # !interleave(!listconcat(aliases, [""]), "\n    ") #
                "func.func @example(" # arguments # ") {\n      " # !interleave(lines, "\n      ") #
                "\n      return\n    }\n    ```\n";
}

#endif
