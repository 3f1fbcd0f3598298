#include "frontend/IndexRewriter.h"

#include "Handoff.h"
#include "frontend/Diagnose.h"
#include "frontend/Warner.h"

#include "clang/Basic/Attributes.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace yonder;

IndexRewriter::IndexRewriter(CompilerInstance &CI, IndexTable &Table, AwkwardNames &Awkward,
                             const Warner &Warnings)
    : CI(CI), Table(Table), Awkward(Awkward), Warnings(Warnings), Maker(CI.getPreprocessor()),
      OnKeyword(CI.getPreprocessor().getIdentifierInfo("__on")) {}

bool IndexRewriter::isAttribute(ArrayRef<Token> Inside) const {
  if (Inside.empty() || Inside[0].isOneOf(tok::kw_using, tok::comma))
    return true;
  const IdentifierInfo *Name = Inside[0].isAnnotation() ? nullptr : Inside[0].getIdentifierInfo();
  if (!Name)
    return false;
  if (Inside.size() > 1 && Inside[1].is(tok::coloncolon))
    return llvm::is_contained({"gnu", "clang", "msvc", "gsl", "omp", "nv"},
                              Name->getName().trim('_')) ||
           !CI.getLangOpts().CPlusPlus ||
           (!Scopes.contains(Name) && kindOfName(CI, *Name) != NameKind::Type);
  if (Inside.size() > 1 && !Inside[1].isOneOf(tok::l_paren, tok::comma))
    return false;
  return llvm::any_of(std::array{AttributeCommonInfo::AS_CXX11, AttributeCommonInfo::AS_C23},
                      [&](auto Syntax) {
                        return hasAttribute(Syntax, nullptr, Name, CI.getTarget(), CI.getLangOpts(),
                                            /*CheckPlugins=*/false) != 0;
                      });
}

std::optional<IndexRewriter::Index>
IndexRewriter::indexAt(const TokenList &Tokens, const OperandScanner &Scanner, size_t Open) const {
  const size_t InnerClose = Scanner.partnerOf(Open + 1).value_or(0);
  if (InnerClose <= Open + 1)
    return std::nullopt;
  const bool IsOn = Tokens[Open].is(tok::identifier) &&
                    Tokens[Open].getIdentifierInfo() == OnKeyword &&
                    Tokens[Open + 1].is(tok::l_paren) && Tokens[InnerClose].is(tok::r_paren);
  const bool IsBrackets = Tokens[Open].is(tok::l_square) && Tokens[Open + 1].is(tok::l_square) &&
                          Scanner.partnerOf(Open) == InnerClose + 1 &&
                          Tokens[InnerClose].is(tok::r_square) &&
                          Tokens[InnerClose + 1].is(tok::r_square) &&
                          !isAttribute(ArrayRef(Tokens).slice(Open + 2, InnerClose - Open - 2));
  if (!(IsOn || IsBrackets) || !Scanner.endsExpression(Open))
    return std::nullopt;
  return Index{Open, Open, Open, InnerClose, IsOn ? InnerClose : InnerClose + 1, Form::Dropped, {}};
}

static std::pair<size_t, size_t> withoutParentheses(const TokenList &Tokens,
                                                    const OperandScanner &Scanner, size_t Start,
                                                    size_t End) {
  for (; Tokens[Start].is(tok::l_paren) && Scanner.partnerOf(Start) == End - 1; --End)
    ++Start;
  return {Start, End};
}

// Moving the index to the left of members keeps the meaning if they are parts of the object, which
// the checks make sure of once there are types.
void IndexRewriter::chooseForm(const TokenList &Tokens, const OperandScanner &Scanner,
                               Index &Found) {
  Found.Shape = Form::Plain;
  auto [Start, End] = withoutParentheses(Tokens, Scanner, Found.Start, Found.Open);
  for (const size_t Last = End; End > Start && Tokens[End - 1].is(tok::identifier); End -= 2) {
    const IdentifierInfo &Name = *Tokens[End - 1].getIdentifierInfo();
    const tok::TokenKind Joint = Scanner.kindBefore(End - 1);
    if (Joint != tok::period && Joint != tok::arrow) {
      if (End == Last && Awkward.isUnsizedArray(Name))
        Found.Shape = Form::Unsized;
      break;
    }
    const bool NeedsWholeObject = Awkward.needsWholeObject(Name);
    if (Awkward.isDetached(Name) ||
        (NeedsWholeObject && Awkward.mayBeIndirect(Name, Joint == tok::arrow)))
      break;
    if (NeedsWholeObject) {
      Found.Cut = End - 2;
      Found.Shape = Joint == tok::arrow ? Form::ThroughArrow : Form::Plain;
    }
    if (Joint == tok::arrow)
      break;
  }
  if (Found.Cut == Found.Open)
    return;
  // The parentheses may hold more than a postfix expression, as in (*s.pointer)[[pe]].
  if (Scanner.findStart(Found.Cut) == Start) {
    Found.Start = Start;
  } else {
    Found.Cut = Found.Open;
    Found.Shape = Form::Plain;
  }
}

// In s.bits[[a]][[b]], the members pass both indexes. `Inner` is the one that ends the operand.
void IndexRewriter::moveMembers(const TokenList &Tokens, const OperandScanner &Scanner,
                                Index &Found, Index *Inner) {
  if (Inner && !Inner->Moved.empty()) {
    const auto [Start, End] = withoutParentheses(Tokens, Scanner, Found.Start, Found.Open);
    if (Scanner.findStart(End) == Start) {
      Found.Start = Inner->Start;
      Found.Cut = End;
      Found.Moved = std::exchange(Inner->Moved, {});
    }
  }
  llvm::append_range(Found.Moved, llvm::seq(Found.Cut, Found.Open));
}

// The name is in parentheses so that C++ converts the PE as C does, with no overload resolution.
void IndexRewriter::appendMiddle(TokenList &Out, const TokenList &Tokens, const Index &Found) {
  const SourceLocation Open = Tokens[Found.Open].getLocation();
  Maker.appendText(Out, Found.IsBrief ? "))" : ")", Open);
  Maker.appendText(Out, Found.Shape == Form::Unsized ? "," : "[", Open);
  if (!Found.IsBrief)
    Maker.appendText(Out, "(", Open);
  Maker.appendText(Out, IndexFunction, Open);
  Maker.appendText(Out, Found.IsBrief ? "(" : ")(", Open);
  Maker.appendText(Out, "(", Tokens[Found.Open + 1].getLocation());
}

void IndexRewriter::appendEnd(TokenList &Out, const TokenList &Tokens, const Index &Found) {
  const SourceLocation Open = Tokens[Found.Open].getLocation();
  const SourceLocation Close = Tokens[Found.Close].getLocation();
  SmallString<128> Site("\"");
  llvm::raw_svector_ostream(Site).write_escaped(Warnings.siteOf(Open)) << '"';
  Maker.appendText(Out, "),", Close);
  Maker.appendLiteral(Out, tok::string_literal, Site, Close);
  Maker.appendText(Out, ",", Close);
  Maker.appendLiteral(Out, tok::numeric_constant, llvm::utostr(Warnings.escapeColumnOf(Open)),
                      Close);
  Maker.appendText(Out, Found.Shape == Form::Unsized ? ")))" : ")]", Close);
  for (const size_t Position : Found.Moved) {
    Token Moved = Tokens[Position];
    if (Moved.is(tok::arrow))
      Moved.setKind(tok::period);
    else if (Moved.is(tok::identifier))
      Table.addPassedMember(Moved.getLocation());
    Out.push_back(Moved);
  }
}

TokenList IndexRewriter::apply(const TokenList &Tokens, ArrayRef<Index> Indexes) {
  // The next to start is at the back. Of those that start together, that is the outermost.
  SmallVector<Index> Starts(Indexes);
  llvm::sort(Starts, [](const Index &A, const Index &B) {
    return std::tie(B.Start, A.Open) < std::tie(A.Start, B.Open);
  });
  SmallVector<Index> Pending;
  TokenList Out;
  for (size_t I = 0; I < Tokens.size(); ++I) {
    while (!Starts.empty() && Starts.back().Start <= I) {
      const bool IsBrief = Starts.back().IsBrief;
      const Form Shape = Starts.pop_back_val().Shape;
      if (Shape == Form::Unsized)
        Maker.appendText(Out, "(*__builtin_align_down(", Tokens[I].getLocation());
      if (Shape != Form::Dropped)
        Maker.appendText(Out, IsBrief ? "(&(" : "__builtin_addressof(", Tokens[I].getLocation());
      if (Shape == Form::ThroughArrow)
        Maker.appendText(Out, "*", Tokens[I].getLocation());
    }
    if (!Indexes.empty() && Indexes.front().Cut == I) {
      const Index &Found = Indexes.consume_front();
      I = Found.Shape == Form::Dropped ? Found.Close : Found.Open + 1;
      if (Found.Shape == Form::Dropped)
        continue;
      appendMiddle(Out, Tokens, Found);
      Pending.push_back(Found);
    } else if (!Pending.empty() && Pending.back().InnerClose == I) {
      I = Pending.back().Close;
      appendEnd(Out, Tokens, Pending.pop_back_val());
    } else {
      Out.push_back(Tokens[I]);
    }
  }
  return Out;
}

// After any other token, a made-up parenthesis could turn a missing semicolon into a call.
static bool awaitsOperand(const Token &Before) {
  return tok::getPunctuatorSpelling(Before.getKind()) &&
         !Before.isOneOf(tok::r_paren, tok::r_square, tok::r_brace, tok::plusplus, tok::minusminus);
}

namespace {

// Clang parses by recursion, and has stack for only some hundreds of indexes inside one another.
class Nesting {
public:
  static constexpr unsigned Limit = 256;

  // Takes the indexes from left to right.
  bool isTooDeep(size_t Start, size_t Close) {
    unsigned Depth = 1;
    while (!Inside.empty() && Inside.back().first >= Start)
      Depth = std::max(Depth, Inside.pop_back_val().second + 1);
    Inside.emplace_back(Start, Depth);
    while (!Around.empty() && Around.back() < Close)
      Around.pop_back();
    Around.push_back(Close);
    return Depth + Around.size() - 1 > Limit;
  }

private:
  SmallVector<std::pair<size_t, unsigned>>
      Inside;                 // start and depth of what a later operand may hold
  SmallVector<size_t> Around; // ends of the indexes whose PE this is in
};

} // namespace

bool IndexRewriter::rewrite(TokenList &Tokens, OperandScanner &Scanner, bool FollowsUnread) {
  SmallVector<Index> Indexes;
  llvm::DenseMap<size_t, size_t> ByEnd; // positions in Indexes
  Nesting Depths;
  bool WasTooDeep = false;
  for (size_t I = 0; I + 2 < Tokens.size(); ++I) {
    if (Tokens[I].is(tok::l_square)
            ? Tokens[I + 1].isNot(tok::l_square)
            : Tokens[I].isNot(tok::identifier) || Tokens[I].getIdentifierInfo() != OnKeyword)
      continue;
    Scanner.update();
    std::optional<Index> Found = indexAt(Tokens, Scanner, I);
    if (!Found)
      continue;
    const std::optional<size_t> Start = Scanner.findStart(I);
    Scanner.addIndex(Found->Close + 1, Start);
    if (!Start || (FollowsUnread && *Start == 0 && Tokens[0].is(tok::l_paren))) {
      error(CI.getDiagnostics(), Tokens[I].getLocation(),
            "cannot tell where the operand of this remote index begins; put it in parentheses");
    } else if (Depths.isTooDeep(*Start, Found->Close)) {
      if (!std::exchange(WasTooDeep, true))
        error(CI.getDiagnostics(), Tokens[I].getLocation(),
              "remote indexes are nested more than %0 deep")
            << Nesting::Limit;
    } else {
      Found->Start = *Start;
      const auto Inner = ByEnd.find(withoutParentheses(Tokens, Scanner, *Start, I).second);
      chooseForm(Tokens, Scanner, *Found);
      moveMembers(Tokens, Scanner, *Found,
                  Inner == ByEnd.end() ? nullptr : &Indexes[Inner->second]);
      Found->IsBrief = !CI.getLangOpts().CPlusPlus &&
                       (Found->Start ? awaitsOperand(Tokens[Found->Start - 1]) : !FollowsUnread);
      ByEnd[Found->Close + 1] = Indexes.size();
      const size_t End = withoutParentheses(Tokens, Scanner, Found->Start, Found->Cut).second;
      Table.addOperandEnd(Tokens[End - 1].getLocation());
      Table.add({Tokens[Found->Start].getLocation(), Tokens[I - 1].getLocation(),
                 Tokens[I].getLocation(), Tokens[I + 1].getLocation(), Tokens[I + 2].getLocation(),
                 Tokens[Found->Close].getLocation()});
    }
    I = Found->Shape == Form::Dropped ? Found->Close : I + 1;
    Indexes.push_back(*Found);
  }
  if (!Indexes.empty())
    Tokens = apply(Tokens, Indexes);
  return !Indexes.empty();
}
