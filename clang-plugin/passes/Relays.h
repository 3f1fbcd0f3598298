// What a call costs the code generator and ptxas grows with its arguments, and each site is a
// symbol. A relay is a function of the file's own that takes all that is constant in a slow load or
// store from a record in one table, and calls the runtime:
//
//     T @yonder.relay.load.T(ptr base, i32 pe, i32 record)
//     void @yonder.relay.store.T(ptr base, i32 pe, i32 record, T value)
//     void @yonder.relay.batch(ptr slots, i32 first_record)
#ifndef YONDER_PASSES_RELAYS_H
#define YONDER_PASSES_RELAYS_H

#include "llvm/ADT/MapVector.h"
#include "llvm/IR/IRBuilder.h"

namespace yonder {

// Where an access with a constant site goes.
struct Destination {
  static std::optional<Destination> of(llvm::Value *Address, llvm::Value *PE, llvm::Value *Site);

  llvm::Value *Base;
  llvm::Value *PE;
  llvm::GlobalVariable *Site;
  int32_t Offset;
};

// A call of __yonder_load or __yonder_store whose size and site are constant.
struct SlowCall : Destination {
  static std::optional<SlowCall> of(llvm::Instruction &I);

  llvm::CallInst *Call;
  llvm::Value *Word; // null for a load
  unsigned Bytes;
};

class Relays {
public:
  explicit Relays(llvm::Module &M) : M(M) {}

  llvm::Value *emitLoad(llvm::IRBuilderBase &B, const Destination &From, llvm::Type *Ty);
  void emitStore(llvm::IRBuilderBase &B, const Destination &To, llvm::Value *Stored);

  // `Slots` is an array of 8-byte words. The value of call I is in slot I, and the bases and PEs
  // are where `SlotOf` says.
  void emitBatch(llvm::IRBuilderBase &B, llvm::ArrayRef<SlowCall> Calls, llvm::Value *Slots,
                 llvm::function_ref<unsigned(llvm::Value *)> SlotOf);

  // Adds the table and the relays' bodies, and removes the sites that only the table now needs.
  void finish() &&;

private:
  enum Kind : std::uint8_t { Load, Store, Batch, BatchOfStores };

  llvm::Value *addRecord(const Destination &To);
  llvm::CallInst *call(llvm::IRBuilderBase &B, Kind Which, llvm::Type *Result,
                       llvm::ArrayRef<llvm::Value *> Arguments);

  llvm::Module &M;
  std::vector<uint32_t> Records;
  std::string Texts;
  llvm::MapVector<llvm::GlobalVariable *, uint32_t> Sites; // offsets in Texts
  llvm::SmallVector<std::pair<llvm::Function *, Kind>> All;
  llvm::SmallDenseMap<std::pair<llvm::Type *, unsigned>, llvm::Function *> Latest;
};

} // namespace yonder

#endif
