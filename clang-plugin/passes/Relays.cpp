#include "passes/Relays.h"

#include "passes/Runtime.h"
#include "passes/SlowPath.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace yonder;

// For each argument of each call, the GPU's code generator goes through all of the callee's uses.
// So a relay with this many is succeeded by a copy.
static constexpr unsigned MostKernelCalls = 128;

namespace {

// A record's words. Only one in a batch has the last, whose bytes are as in StepByte.
enum RecordWord : std::uint8_t { OffsetWord, SiteWord, StepWord, BatchRecordWords };
enum StepByte : std::uint8_t { SizeByte, BaseSlotByte, PESlotByte, FlagsByte };
enum StepFlag : std::uint8_t { StoresFlag = 1, LastFlag = 2 };

// Fills in a relay.
struct Body : IRBuilder<> {
  Body(Function &Relay, GlobalVariable *Records, GlobalVariable *Texts)
      : IRBuilder<>(BasicBlock::Create(Relay.getContext(), "", &Relay)), Relay(Relay),
        Records(Records), Texts(Texts) {}

  Value *word(Value *Record, RecordWord Which) {
    Type *Word = getInt32Ty();
    return CreateLoad(Word, CreateConstGEP1_32(Word, CreateGEP(Word, Records, Record), Which));
  }
  Value *address(Value *Base, Value *Record) {
    return CreatePtrAdd(Base, word(Record, OffsetWord));
  }
  Value *site(Value *Record) {
    return CreateAddrSpaceCast(CreatePtrAdd(Texts, word(Record, SiteWord)), getPtrTy());
  }

  void defineSingle(bool Stores);
  void defineBatch(bool OnlyStores);

  Function &Relay;
  GlobalVariable *Records;
  GlobalVariable *Texts;
};

} // namespace

void Body::defineSingle(bool Stores) {
  Value *Address = address(Relay.getArg(0), Relay.getArg(2));
  Value *PE = Relay.getArg(1);
  Value *Site = site(Relay.getArg(2));
  Type *Ty = Stores ? Relay.getArg(3)->getType() : Relay.getReturnType();
  Value *Bytes = getInt32(Relay.getDataLayout().getTypeStoreSize(Ty));
  if (Stores) {
    CALL_RUNTIME(*this, __yonder_store, Address, toBits(*this, Relay.getArg(3)), Bytes, PE, Site);
    CreateRetVoid();
  } else {
    CreateRet(fromBits(*this, CALL_RUNTIME(*this, __yonder_load, Address, Bytes, PE, Site), Ty));
  }
}

void Body::defineBatch(bool OnlyStores) {
  const auto NewBlock = [&](StringRef Name) { return BasicBlock::Create(Context, Name, &Relay); };
  const auto Slot = [&](Value *Index) { return CreateGEP(getInt64Ty(), Relay.getArg(0), Index); };
  BasicBlock *Loop = NewBlock("step");
  CreateBr(Loop);
  SetInsertPoint(Loop);
  PHINode *Index = CreatePHI(getInt32Ty(), 2, "index");
  Value *Record = CreateAdd(Relay.getArg(1), CreateMul(Index, getInt32(BatchRecordWords)));
  Value *Step = word(Record, StepWord);
  const auto Byte = [&](StepByte Which) { return CreateAnd(CreateLShr(Step, 8UL * Which), 0xff); };
  const auto Has = [&](StepFlag Flag) { return CreateIsNotNull(CreateAnd(Byte(FlagsByte), Flag)); };
  Value *Address = address(CreateLoad(getPtrTy(), Slot(Byte(BaseSlotByte))), Record);
  Value *PE = CreateLoad(getInt32Ty(), Slot(Byte(PESlotByte)));
  Value *Site = site(Record);

  BasicBlock *Store = NewBlock("store");
  BasicBlock *Next = NewBlock("next");
  if (OnlyStores) {
    CreateBr(Store);
  } else {
    BasicBlock *Load = NewBlock("load");
    CreateCondBr(Has(StoresFlag), Store, Load);
    SetInsertPoint(Load);
    Value *Loaded = CALL_RUNTIME(*this, __yonder_load, Address, Byte(SizeByte), PE, Site);
    CreateStore(Loaded, Slot(Index));
    CreateBr(Next);
  }
  SetInsertPoint(Store);
  // A narrow value leaves the rest of its slot undefined, which the runtime ignores.
  Value *Stored = CreateFreeze(CreateLoad(getInt64Ty(), Slot(Index)));
  CALL_RUNTIME(*this, __yonder_store, Address, Stored, Byte(SizeByte), PE, Site);
  CreateBr(Next);

  SetInsertPoint(Next);
  Index->addIncoming(getInt32(0), &Relay.getEntryBlock());
  Index->addIncoming(CreateAdd(Index, getInt32(1)), Next);
  BasicBlock *Done = NewBlock("done");
  CreateCondBr(Has(LastFlag), Done, Loop);
  SetInsertPoint(Done);
  CreateRetVoid();
}

std::optional<Destination> Destination::of(Value *Address, Value *PE, Value *Site) {
  auto *Global = dyn_cast<GlobalVariable>(Site->stripPointerCasts());
  if (StringRef Text; !Global || !getConstantStringInfo(Global, Text))
    return std::nullopt;
  APInt Offset(64, 0);
  Value *Base = Address->stripAndAccumulateConstantOffsets(Global->getDataLayout(), Offset, true);
  if (Base->getType() != Address->getType() || !Offset.isSignedIntN(32))
    return Destination{Address, PE, Global, 0};
  return Destination{Base, PE, Global, int32_t(Offset.getSExtValue())};
}

std::optional<SlowCall> SlowCall::of(Instruction &I) {
  const bool Stores = calls(&I, "__yonder_store");
  if (!Stores && !calls(&I, "__yonder_load"))
    return std::nullopt;
  auto *Call = cast<CallInst>(&I);
  const auto FromEnd = [&](unsigned N) { return Call->getArgOperand(Call->arg_size() - N); };
  const auto *Bytes = dyn_cast<ConstantInt>(FromEnd(3));
  const std::optional<Destination> To =
      Destination::of(Call->getArgOperand(0), FromEnd(2), FromEnd(1));
  if (!To || !Bytes)
    return std::nullopt;
  return SlowCall{*To, Call, Stores ? Call->getArgOperand(1) : nullptr,
                  unsigned(Bytes->getZExtValue())};
}

Value *Relays::addRecord(const Destination &To) {
  const auto [Site, IsNew] = Sites.try_emplace(To.Site, Texts.size());
  if (StringRef Text; IsNew && getConstantStringInfo(To.Site, Text))
    Texts.append(Text).push_back('\0');
  Value *Record = ConstantInt::get(Type::getInt32Ty(M.getContext()), Records.size());
  Records.insert(Records.end(), {uint32_t(To.Offset), Site->second});
  return Record;
}

CallInst *Relays::call(IRBuilderBase &B, Kind Which, Type *Result, ArrayRef<Value *> Arguments) {
  Type *Carried = Which == Store ? Arguments.back()->getType() : Result;
  Function *&Relay = Latest[{Carried, Which}];
  if (!Relay || (isDevice(M) && Relay->hasNUsesOrMore(MostKernelCalls))) {
    std::string Name = "yonder.relay.";
    raw_string_ostream Out(Name);
    Out << std::array{"load.", "store.", "batch", "stores"}[Which];
    if (!Carried->isVoidTy())
      Out << *Carried;
    const SmallVector<Type *, 4> Types(map_range(Arguments, [](Value *V) { return V->getType(); }));
    Relay = Function::createWithDefaultAttr(FunctionType::get(Result, Types, false),
                                            GlobalValue::InternalLinkage, 0, Name, &M);
    Relay->setDoesNotThrow();
    Relay->addFnAttr(Attribute::NoInline);
    if (isDevice(M))
      Relay->setConvergent();
    All.emplace_back(Relay, Which);
  }
  return B.CreateCall(Relay, Arguments);
}

Value *Relays::emitLoad(IRBuilderBase &B, const Destination &From, Type *Ty) {
  return call(B, Load, Ty, {From.Base, From.PE, addRecord(From)});
}

void Relays::emitStore(IRBuilderBase &B, const Destination &To, Value *Stored) {
  call(B, Store, B.getVoidTy(), {To.Base, To.PE, addRecord(To), Stored});
}

void Relays::emitBatch(IRBuilderBase &B, ArrayRef<SlowCall> Calls, Value *Slots,
                       function_ref<unsigned(Value *)> SlotOf) {
  Value *First = B.getInt32(Records.size());
  for (const SlowCall &Call : Calls) {
    const unsigned Flags = (Call.Word ? StoresFlag : 0) | (&Call == &Calls.back() ? LastFlag : 0);
    addRecord(Call);
    Records.push_back(Call.Bytes << (8 * SizeByte) | SlotOf(Call.Base) << (8 * BaseSlotByte) |
                      SlotOf(Call.PE) << (8 * PESlotByte) | Flags << (8 * FlagsByte));
  }
  // A kernel that never loads is spared the registers of that path.
  const bool OnlyStores = all_of(Calls, [](const SlowCall &Call) { return Call.Word; });
  call(B, OnlyStores ? BatchOfStores : Batch, B.getVoidTy(), {Slots, First});
}

static GlobalVariable *createTable(Module &M, Constant *Contents, const Twine &Name) {
  auto *Table = new GlobalVariable(Contents->getType(), true, GlobalValue::PrivateLinkage, Contents,
                                   Name, GlobalValue::NotThreadLocal,
                                   isDevice(M) ? NVPTXAS::ADDRESS_SPACE_GLOBAL : 0);
  M.insertGlobalVariable(Table);
  return Table;
}

void Relays::finish() && {
  if (All.empty())
    return;
  LLVMContext &Context = M.getContext();
  auto *Table = createTable(M, ConstantDataArray::get(Context, Records), "yonder.records");
  auto *Text = createTable(M, ConstantDataArray::getString(Context, Texts, false), "yonder.sites");
  for (const auto &[Relay, Which] : All) {
    if (Which == Load || Which == Store)
      Body(*Relay, Table, Text).defineSingle(Which == Store);
    else
      Body(*Relay, Table, Text).defineBatch(Which == BatchOfStores);
  }
  for (GlobalVariable *Site : make_first_range(Sites)) {
    Site->removeDeadConstantUsers();
    if (Site->use_empty() && Site->hasLocalLinkage())
      Site->eraseFromParent();
  }
}
