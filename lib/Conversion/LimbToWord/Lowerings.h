// One function for each op, which gives the registers of its results in order.
#pragma once

#include "Context.h"
#include "pmns/Dialect/ModArith/ModArith.h"

namespace mlir::pmns::to_word {

// Lanes.cpp
Values lower(Context &c, limb::GatherOp op);
Values lower(Context &c, modarith::MergeLanesOp op);
Values lower(Context &c, modarith::SpreadLaneOp op);
Values lower(Context &c, modarith::ShuffleOp op);
Values lower(Context &c, modarith::FromMaskOp op);
Values lower(Context &c, modarith::ToMaskOp op);

// Products.cpp, which passes the large ones to Tiles.cpp
Values lower(Context &c, limb::MacOp op);
Values lower(Context &c, limb::MatVecOp op);
Values lower(Context &c, limb::MulAddOp op);
Values tiledMatvec(Context &c, limb::MatVecOp op, ArrayRef<Attribute> entries);
/// Gives nothing unless the pattern is a convolution's.
std::optional<Values> tiledMac(Context &c, limb::MacOp op, ArrayRef<int32_t> pattern);

// Doubles.cpp
Values denseDoubles(Context &c, limb::MatVecOp op, ArrayRef<Attribute> entries);
Values sparseDoubles(Context &c, limb::MatVecOp op, ArrayRef<Attribute> entries);
Values lower(Context &c, limb::SplitMacOp op);
Values lower(Context &c, limb::LostSumOp op);

// Order.cpp
/// Spares the function being built LLVM's scheduler, which would put off every addition to a low part, and
/// spill what it adds.
void keepOrder(Context &c);
/// In those functions, takes one word after another through each chain of elementwise ops.
void shortenLives(ModuleOp module);

// Toeplitz.cpp
Values lower(Context &c, limb::ToeplitzOp op);

// Carries.cpp
Values lower(Context &c, limb::CarryOp op);
Values lower(Context &c, limb::StepsOp op);
Values lower(Context &c, limb::RepackOp op);
Values lower(Context &c, limb::RedcOp op);

// FullWords/Sums.cpp
Values lower(Context &c, limb::AddModOp op);
Values lower(Context &c, limb::SubModOp op);
Values lower(Context &c, limb::AddWordsOp op);
Values lower(Context &c, limb::SubWordsOp op);
Values lower(Context &c, limb::AddWrapOp op);

// FullWords/Products.cpp
Values lower(Context &c, limb::ScaleWordsOp op);
Values lower(Context &c, limb::MulWordsOp op);
Values lower(Context &c, limb::SquareWordsOp op);

// FullWords/Montgomery.cpp
Values lower(Context &c, limb::MontReduceOp op);
Values lower(Context &c, limb::MontMulOp op);
Values lower(Context &c, limb::MontSquareOp op);

// FullWords/OneWord.cpp
/// Gives nothing for an op that the three files above do as well.
std::optional<Values> lowerOnOneWord(Context &c, Operation *op);

// Divsteps.cpp
Values lower(Context &c, limb::InverseOp op);

// FullWords/Solinas.cpp
Values lower(Context &c, limb::SolinasReduceOp op);

// Choices.cpp
Values lower(Context &c, limb::SubtractOnceOp op);
Values lower(Context &c, modarith::SelectOp op);
Values lower(Context &c, modarith::LookupOp op);

// Memory.cpp
Values lower(Context &c, limb::TableOp op);
Values lower(Context &c, modarith::AllocaOp op);
Values lower(Context &c, modarith::PublicEntryOp op);
Values lower(Context &c, modarith::AdvanceOp op);
Values lower(Context &c, modarith::LoadOp op);
/// Each lane loads only its own entry.
Values lookUpDirectly(Context &c, modarith::LookupOp op);
Values lower(Context &c, modarith::StoreOp op);
Values lower(Context &c, modarith::ReadOp op);
Values lower(Context &c, modarith::WriteOp op);
Values lower(Context &c, modarith::LoadPublicOp op);
Values lower(Context &c, modarith::StorePublicOp op);
Values lower(Context &c, modarith::ForeignCallOp op);

// Rows.cpp
Values lower(Context &c, modarith::LoadRowsOp op);
Values lower(Context &c, modarith::StoreRowsOp op);

} // namespace mlir::pmns::to_word
