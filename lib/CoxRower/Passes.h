#pragma once

namespace mlir::cox_rower {

void registerPasses();

} // namespace mlir::cox_rower
