// Turns x[[pe]] and x __on(pe) into ordinary syntax. With INDEX for the call
// (__yonder_index)((pe), "file:line", column):
//
//     x[[pe]]          __builtin_addressof(x)[INDEX]
//     q->bits[[pe]]    __builtin_addressof(*q)[INDEX].bits
//     unsized[[pe]]    (*__builtin_align_down(__builtin_addressof(unsized), INDEX))
//
// The last is for arrays of unknown size, whose addresses cannot be subscripted: that builtin takes
// any pointer and a number, and keeps the type. The user's tokens keep their locations and appear
// once each, so Clang's own messages stay right. C has no overloads, so it mostly gets a brief
// form, which compiles faster: (&(x))[__yonder_index(...)].
#ifndef YONDER_FRONTEND_INDEXREWRITER_H
#define YONDER_FRONTEND_INDEXREWRITER_H

#include "frontend/AwkwardNames.h"
#include "frontend/IndexTable.h"
#include "frontend/OperandScanner.h"
#include "frontend/TokenMaker.h"

namespace yonder {

class Warner;

class IndexRewriter {
public:
  IndexRewriter(clang::CompilerInstance &CI, IndexTable &Table, AwkwardNames &Awkward,
                const Warner &Warnings);

  // Notes a name that `::` could follow, which tells x[[space::root]] from an attribute.
  void noteScope(const clang::IdentifierInfo &Name) { Scopes.insert(&Name); }

  // Returns whether there was an index. If `FollowsUnread`, a `(` at the start of `Tokens` goes
  // on with an operand whose first part the parser already has.
  bool rewrite(TokenList &Tokens, OperandScanner &Scanner, bool FollowsUnread);

private:
  enum class Form : std::uint8_t { Plain, ThroughArrow, Unsized, Dropped };

  // Positions of tokens. Those in [Start, Cut) are indexed, and those in [Cut, Open) move behind.
  struct Index {
    size_t Start, Cut, Open, InnerClose, Close;
    Form Shape;
    llvm::SmallVector<size_t, 0> Moved; // the tokens that go behind it
    bool IsBrief = false;
  };

  [[nodiscard]] bool isAttribute(llvm::ArrayRef<clang::Token> Inside) const;
  [[nodiscard]] std::optional<Index> indexAt(const TokenList &Tokens, const OperandScanner &Scanner,
                                             size_t Open) const;
  void chooseForm(const TokenList &Tokens, const OperandScanner &Scanner, Index &Found);
  static void moveMembers(const TokenList &Tokens, const OperandScanner &Scanner, Index &Found,
                          Index *Inner);
  void appendMiddle(TokenList &Out, const TokenList &Tokens, const Index &Found);
  void appendEnd(TokenList &Out, const TokenList &Tokens, const Index &Found);
  TokenList apply(const TokenList &Tokens, llvm::ArrayRef<Index> Indexes);

  clang::CompilerInstance &CI;
  IndexTable &Table;
  AwkwardNames &Awkward;
  const Warner &Warnings;
  TokenMaker Maker;
  const clang::IdentifierInfo *OnKeyword;
  llvm::DenseSet<const clang::IdentifierInfo *> Scopes;
};

} // namespace yonder

#endif
