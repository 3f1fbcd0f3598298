// Clang 22 gives atomicMin_system, atomicMax_block and their like a signed comparison, even for an
// unsigned word. This writes out the instruction that nvcc would.
#include "passes/Atomics.h"
#include "passes/Passes.h"

#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InlineAsm.h"
#include "llvm/IR/IntrinsicInst.h"

using namespace llvm;
using namespace yonder;

static void mend(IntrinsicInst &Call, const CudaAtomic &What) {
  const unsigned Bits = Call.getType()->getIntegerBitWidth();
  const std::string Text = (Twine("atom.") + (What.Scope == "_block" ? "cta." : "sys.") +
                            What.Operation.lower() + ".u" + Twine(Bits) + " $0, [$1], $2;")
                               .str();
  auto *Instruction = InlineAsm::get(Call.getFunctionType(), Text,
                                     Bits == 32 ? "=r,l,r,~{memory}" : "=l,l,l,~{memory}", true);
  Call.replaceAllUsesWith(
      IRBuilder<>(&Call).CreateCall(Instruction, {Call.getArgOperand(0), Call.getArgOperand(1)}));
  Call.eraseFromParent();
}

bool yonder::mendUnsignedAtomics(Module &M) {
  bool Changed = false;
  for (Function &Intrinsic : M) {
    if (!Intrinsic.getName().starts_with("llvm.nvvm.atomic."))
      continue;
    for (User *U : make_early_inc_range(Intrinsic.users())) {
      auto *Call = cast<IntrinsicInst>(U);
      const std::optional<CudaAtomic> What = asCudaAtomic(*Call->getFunction());
      if (What && What->IsUnsigned && is_contained({"Min", "Max"}, What->Operation)) {
        mend(*Call, *What);
        Changed = true;
      }
    }
  }
  return Changed;
}
