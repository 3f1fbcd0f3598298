// Recognises a remote index in the AST, and the objects that an lvalue is part of.
#ifndef YONDER_FRONTEND_REMOTEINDEX_H
#define YONDER_FRONTEND_REMOTEINDEX_H

#include "clang/Basic/SourceLocation.h"

#include <optional>

namespace clang {
class CallExpr;
class Expr;
class VarDecl;
} // namespace clang

namespace yonder {

struct RemoteIndex {
  const clang::Expr *Operand;
  const clang::Expr *PE;
  clang::SourceLocation Loc;
};

std::optional<RemoteIndex> asRemoteIndex(const clang::Expr *E);

// Whether it is the call in a remote index, whose first argument is the PE.
bool isIndexCall(const clang::CallExpr &Call);

// The largest lvalue that `E` is a member or an element of, with no pointer in between. It ends at
// a remote index.
const clang::Expr *wholeObject(const clang::Expr *E);

// The variable that `E` names, which may be a static member.
const clang::VarDecl *variableNamedBy(const clang::Expr *E);

} // namespace yonder

#endif
