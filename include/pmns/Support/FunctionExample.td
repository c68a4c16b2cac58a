#ifndef PMNS_FUNCTIONEXAMPLE_TD
#define PMNS_FUNCTIONEXAMPLE_TD

// The end of an op's description: a whole module, with one function around the given lines.
class FunctionExample<string arguments, list<string> lines> {
  string text = "\n    ```mlir\n    func.func @example(" # arguments # ") {\n      " #
                !interleave(lines, "\n      ") # "\n      return\n    }\n    ```\n";
}

#endif
