#include "frontend/RemoteIndex.h"

#include "Handoff.h"

#include "clang/AST/Expr.h"
#include "clang/Basic/Builtins.h"

using namespace clang;
using namespace yonder;

bool yonder::isIndexCall(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  return Callee && Callee->getIdentifier() && Callee->getName() == IndexFunction &&
         Call.getNumArgs() > 0;
}

// The x of __builtin_addressof(x) or (&(x)), or null.
static const Expr *operandOf(const Expr *Address) {
  Address = Address->IgnoreParenImpCasts();
  if (const auto *Call = dyn_cast<CallExpr>(Address))
    return Call->getNumArgs() == 1 ? Call->getArg(0) : nullptr;
  const auto *Unary = dyn_cast<UnaryOperator>(Address);
  const auto *Inner =
      Unary && Unary->getOpcode() == UO_AddrOf ? dyn_cast<ParenExpr>(Unary->getSubExpr()) : nullptr;
  return Inner ? Inner->getSubExpr() : nullptr;
}

static std::optional<RemoteIndex> fromParts(const Expr *Pointer, const Expr *Number) {
  const auto *Index = dyn_cast<CallExpr>(Number->IgnoreImpCasts());
  const Expr *Operand = Index && isIndexCall(*Index) ? operandOf(Pointer) : nullptr;
  if (!Operand)
    return std::nullopt;
  return RemoteIndex{Operand, Index->getArg(0)->IgnoreParenImpCasts(), Index->getBeginLoc()};
}

std::optional<RemoteIndex> yonder::asRemoteIndex(const Expr *E) {
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return fromParts(Subscript->getLHS(), Subscript->getRHS());
  const auto *Star = dyn_cast<UnaryOperator>(E);
  const auto *Call =
      Star && Star->getOpcode() == UO_Deref ? dyn_cast<CallExpr>(Star->getSubExpr()) : nullptr;
  if (Call && Call->getBuiltinCallee() == Builtin::BI__builtin_align_down &&
      Call->getNumArgs() == 2)
    return fromParts(Call->getArg(0), Call->getArg(1));
  return std::nullopt;
}

static const Expr *enclosingObject(const Expr *E) {
  if (const auto *Member = dyn_cast<MemberExpr>(E)) {
    const ValueDecl *Field = Member->getMemberDecl();
    const bool IsPart =
        !Member->isArrow() && isa<FieldDecl>(Field) && !Field->getType()->isReferenceType();
    return IsPart ? Member->getBase()->IgnoreParenImpCasts() : nullptr;
  }
  const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E);
  const Expr *Base = Subscript ? Subscript->getBase()->IgnoreParenImpCasts() : nullptr;
  return Base && Base->getType()->isArrayType() ? Base : nullptr;
}

const Expr *yonder::wholeObject(const Expr *E) {
  E = E->IgnoreParenImpCasts();
  while (const Expr *Outer = enclosingObject(E))
    E = Outer;
  return E;
}

const VarDecl *yonder::variableNamedBy(const Expr *E) {
  if (const auto *Name = dyn_cast<DeclRefExpr>(E))
    return dyn_cast<VarDecl>(Name->getDecl());
  const auto *Member = dyn_cast<MemberExpr>(E);
  return Member ? dyn_cast<VarDecl>(Member->getMemberDecl()) : nullptr;
}
