package io.varve.sql.query;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.varve.sql.Token;
import io.varve.sql.Token.Kind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Writes a {@link Transcript}. What a token means depends on whether an operand precedes it. */
final class Transcriber {
  /** Of parentheses, brackets and CASE. */
  static final int MAX_NESTING = 64;

  /** Words and signs of one expression. Calcite's time grows with their square. */
  private static final int MAX_RUN = 20_000;

  private static final Set<String> RUN_ENDS = Set.of(",", ")", "WHEN", "SELECT");

  /** Operators that bind less than {@code +} and more than {@code =}, by rising precedence. */
  private static final Map<String, Integer> BITWISE =
      Map.of("|", 1, "^", 2, "&", 3, "<<", 4, ">>", 4, ">>>", 4);

  /**
   * An open parenthesis, bracket or CASE.
   *
   * @param owner the name or keyword before it, in lower case
   * @param piece the owner's
   * @param bitwise the precedences of operators whose right operand is still open
   */
  private record Group(String owner, int piece, boolean window, Deque<Integer> bitwise) {}

  private final Cursor in;
  private final Transcript out;
  private final Shorthands shorthands;
  private final Deque<Group> enclosing = new ArrayDeque<>();
  private Group group = new Group("", 0, false, new ArrayDeque<>());
  private Group closed = group;
  private boolean afterOperand;

  /** For each open group, how many steps it has had since its last comma, WHEN or SELECT. */
  private final int[] runs = new int[MAX_NESTING + 1];

  private Transcriber(List<Token> query) {
    in = new Cursor(query);
    out = new Transcript(in);
    shorthands = new Shorthands(in, out);
  }

  static Transcript transcribe(List<Token> query) {
    Transcriber pass = new Transcriber(query);
    while (pass.in.hasNext()) {
      pass.out.begin();
      pass.count();
      pass.next();
    }
    pass.out.begin();
    pass.closeBitwise(0);
    return pass.out;
  }

  private void count() {
    int level = enclosing.size();
    runs[level] = Cursor.isAny(in.peek(0), RUN_ENDS) ? 0 : runs[level] + 1;
    if (runs[level] > MAX_RUN) {
      throw in.peek(0)
          .error(
              "the expression has more than 20,000 words and signs",
              "split it, or test a long list with IN");
    }
  }

  private void next() {
    if (in.sees(")")
        || in.sees("]")
        || (in.sees("END") && afterOperand && group.owner().equals("end"))) {
      close();
    } else if (in.sees("(") || in.sees("[")) {
      open();
    } else if (in.accept(",")) {
      keyword(",", false);
    } else if (group.window() && (phrase(Keywords.IN_WINDOW) || frameUnit())) {
      return;
    } else if (afterOperand) {
      operator();
    } else {
      operand();
    }
  }

  private void open() {
    Token before = in.peek(-1);
    Token opener = in.next();
    boolean window =
        out.lastText().equals("OVER")
            || (out.lastText().equals("AS") && !Cursor.isAny(in.peek(0), Keywords.QUERY));
    String owner = out.lastText().startsWith("`") ? before.value().toLowerCase(Locale.ROOT) : "";
    push(opener, owner, window);
    keyword(opener.text(), false);
    if (!owner.isEmpty() && in.sees("ALL") && !in.peek(1).is(")") && !in.peek(1).is(",")) {
      in.expect("ALL");
    }
  }

  private void push(Token opener, String owner, boolean window) {
    if (enclosing.size() == MAX_NESTING) {
      throw opener.error(
          "the query is nested more than " + MAX_NESTING + " levels deep",
          "name parts of it with WITH");
    }
    enclosing.push(group);
    group = new Group(owner, out.last(), window, new ArrayDeque<>());
  }

  private void close() {
    Token closer = in.next();
    if (enclosing.isEmpty()) {
      throw Cursor.unexpected(closer);
    }
    keyword(closer.text().toUpperCase(Locale.ROOT), true);
    closed = group;
    group = enclosing.pop();
  }

  private void operand() {
    Token token = in.peek(0);
    if (shorthands.relation()) {
      afterOperand = out.lastText().equals(")");
      return;
    }
    Optional<Mark> constant = Constants.read(in).or(shorthands::all);
    if (constant.isPresent()) {
      out.add("?", constant.get());
      afterOperand = true;
    } else if (in.accept("CASE")) {
      out.add("CASE");
      push(token, "end", false);
    } else if (in.sees("EXISTS (") || in.sees("ROLLUP (") || in.sees("CUBE (")) {
      out.add(in.next().text());
    } else if (in.accept("*")) {
      star();
    } else if (!prefix()) {
      if (Cursor.isAny(token, Set.of("FROM", "AS", "AND", "OR", "THEN"))
          && !out.lastText().equals("AS")) {
        throw Cursor.unexpected(token);
      }
      out.addName(shorthands.name());
      afterOperand = true;
    }
  }

  /** A prefix leaves the right operand of a bitwise operator open. */
  private boolean prefix() {
    for (Keywords.Phrase phrase : Keywords.BEFORE_OPERAND) {
      if (!out.lastText().equals("AS") && in.accept(phrase.words())) {
        out.add(phrase.spelling());
        return true;
      }
    }
    return false;
  }

  private void star() {
    out.add("*", shorthands.except());
    afterOperand = true;
  }

  private void operator() {
    for (String construct : Keywords.UNSUPPORTED) {
      if (in.sees(construct)) {
        String name =
            construct.equals("->")
                ? "a lambda (->)"
                : construct.replace(" (", "").replace("| >", "|>");
        throw Errors.unsupported(in.peek(0), name, "rewrite the query without it");
      }
    }
    if (Cursor.isAny(in.peek(in.sees("NOT") ? 1 : 0), Keywords.PREDICATES)
        && out.followsComparison()) {
      // Spark would compare first, and Calcite last.
      throw Errors.unsupported(
          in.peek(0), "this test of a bare comparison", "put the comparison in parentheses");
    } else if (in.accept("IGNORE NULLS")) {
      out.setMark(
          (out.lastText().equals(")") && !in.sees(")") ? closed : group).piece(),
          Mark.Flag.IGNORE_NULLS);
    } else if (in.accept("RESPECT NULLS") || in.accept("LIMIT ALL") || shorthands.suffix()) {
      return;
    } else if (in.accept(".")) {
      member();
    } else if (in.accept("::")) {
      subscript(new Mark.TypeName(Constants.type(in)));
    } else if (!arithmetic() && !separator() && !clause() && !phrase(Keywords.AFTER_OPERAND)) {
      closeBitwise(0);
      out.addName(in.name());
    }
  }

  private void member() {
    if (!out.lastText().startsWith("`")) {
      subscript(new Mark.Field(in.name().value()));
      return;
    }
    out.add(".");
    if (in.accept("*")) {
      star();
    } else {
      out.addName(in.name());
    }
  }

  private void subscript(Mark mark) {
    out.add("[");
    out.add("?", mark);
    out.add("]");
  }

  private boolean arithmetic() {
    Token token = in.peek(0);
    if (Cursor.isAny(token, Set.of("+", "-", "*", "/", "%"))) {
      out.add(in.next().text());
    } else if (token.is("DIV") || token.is("||")) {
      infix(token.is("DIV") ? "/" : "+");
    } else if (Cursor.isAny(token, BITWISE.keySet())) {
      int precedence = requireNonNull(BITWISE.get(token.text()));
      closeBitwise(precedence);
      infix("+");
      out.add("(");
      group.bitwise().push(precedence);
    } else {
      return false;
    }
    afterOperand = false;
    return true;
  }

  private void infix(String carrier) {
    out.add(carrier);
    out.add("?", new Mark.Infix(in.next().text().toLowerCase(Locale.ROOT)));
    out.add(carrier);
  }

  private void closeBitwise(int precedence) {
    while (!group.bitwise().isEmpty() && group.bitwise().element() >= precedence) {
      group.bitwise().pop();
      out.add(")");
    }
  }

  private boolean separator() {
    if (group.owner().matches("(try_)?cast") && in.accept("AS")) {
      keyword(",", true);
      out.add("?", new Mark.TypeName(Constants.type(in)));
      return true;
    } else if (group.owner().equals("struct") && in.accept("AS")) {
      keyword(",", true);
      out.add("?", new Mark.Alias(in.name().value()));
      return true;
    } else if (Cursor.isAny(
        in.peek(0), Keywords.SEPARATORS.getOrDefault(group.owner(), Set.of()))) {
      in.next();
      keyword(",", false);
      return true;
    }
    return false;
  }

  /** Words that are keywords only before certain others. */
  private boolean clause() {
    int words = 0;
    while (Cursor.isAny(in.peek(words), Keywords.JOIN)) {
      words++;
    }
    if (in.peek(words).is("JOIN")) {
      String join =
          IntStream.rangeClosed(0, words).mapToObj(i -> in.next().text()).collect(joining(" "));
      keyword(join.replaceFirst("(?i)(LEFT )?(SEMI|ANTI)", "LEFT"), false);
    } else if (in.sees("FILTER (")
        || (in.sees("WINDOW") && in.peek(2).is("AS"))
        || (in.sees("OFFSET") && in.peek(1).kind() == Kind.NUMBER)) {
      keyword(in.next().text().toUpperCase(Locale.ROOT), false);
    } else if (in.sees("LATERAL VIEW")) {
      shorthands.lateralView();
    } else if (in.sees("VALUES")
        && out.lastText().equals(")")
        && !in.peek(1).text().matches("[,)]?")) {
      afterOperand = false;
    } else {
      return false;
    }
    return true;
  }

  private boolean frameUnit() {
    boolean bound =
        in.peek(1).kind() == Kind.NUMBER
            || Cursor.isAny(in.peek(1), Set.of("UNBOUNDED", "CURRENT", "INTERVAL"));
    if (bound && (in.sees("ROWS") || in.sees("RANGE"))) {
      keyword(in.next().text(), false);
      return true;
    }
    return false;
  }

  private boolean phrase(List<Keywords.Phrase> phrases) {
    for (Keywords.Phrase phrase : phrases) {
      if (in.accept(phrase.words())) {
        keyword(phrase.spelling(), phrase.endsOperand());
        return true;
      }
    }
    return false;
  }

  private void keyword(String spelling, boolean endsOperand) {
    closeBitwise(0);
    out.add(spelling);
    afterOperand = endsOperand;
  }
}
