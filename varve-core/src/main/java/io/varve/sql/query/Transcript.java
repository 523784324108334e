package io.varve.sql.query;

import static java.util.stream.Collectors.joining;

import io.varve.sql.Token;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.avatica.util.Quoting;
import org.apache.calcite.sql.SqlDynamicParam;
import org.apache.calcite.sql.SqlIdentifier;
import org.apache.calcite.sql.SqlJoin;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.SqlNode;
import org.apache.calcite.sql.SqlSelect;
import org.apache.calcite.sql.parser.SqlParseException;
import org.apache.calcite.sql.parser.SqlParser;
import org.apache.calcite.sql.validate.SqlConformanceEnum;

/**
 * A query's shape in Calcite's grammar, one piece a line. Calcite sees none of the user's text: a
 * name is its piece's number in backticks, and a literal is {@code ?}. A node of the syntax tree
 * leads back by its line to the piece, and so to the token and its meaning.
 */
final class Transcript {
  private static final SqlParser.Config GRAMMAR =
      SqlParser.config().withQuoting(Quoting.BACK_TICK).withConformance(SqlConformanceEnum.LENIENT);

  /**
   * @param position of the token in the cursor
   */
  private record Piece(String text, Token token, int position, Mark mark) {}

  private final Cursor in;
  private final List<Piece> pieces = new ArrayList<>();
  private final List<Mark> parameters = new ArrayList<>();
  private Token token;
  private int position;

  Transcript(Cursor in) {
    this.in = in;
    token = in.peek(0);
  }

  /** The pieces that follow stand for the cursor's next token. */
  void begin() {
    token = in.peek(0);
    position = in.position();
  }

  void add(String text) {
    add(text, Mark.Flag.NONE);
  }

  void add(String text, Mark mark) {
    pieces.add(new Piece(text, token, position, mark));
    if (text.equals("?")) {
      parameters.add(mark);
    }
  }

  void addName(Token name) {
    pieces.add(new Piece("`" + pieces.size() + "`", name, position, Mark.Flag.NONE));
  }

  int last() {
    return pieces.size() - 1;
  }

  String lastText() {
    return pieces.isEmpty() ? "" : pieces.get(last()).text();
  }

  /** Whether a comparison comes before the last operand, within the same parentheses. */
  boolean followsComparison() {
    for (int i = last(), depth = 0; i >= 0 && depth >= 0; i--) {
      String text = pieces.get(i).text();
      depth += text.matches("[)\\]]|END") ? 1 : text.matches("[(\\[]|CASE") ? -1 : 0;
      if (depth == 0 && text.matches("[<=>]+|,|[A-Z ]+") && !text.equals("CASE")) {
        return text.matches("[<=>]+");
      }
    }
    return false;
  }

  void setMark(int index, Mark mark) {
    Piece piece = pieces.get(index);
    pieces.set(index, new Piece(piece.text(), piece.token(), piece.position(), mark));
  }

  SqlNode parse() {
    begin();
    String sql = pieces.stream().map(Piece::text).collect(joining("\n"));
    try {
      SqlNode query = SqlParser.create(sql, GRAMMAR).parseQuery();
      if (!query.isA(SqlKind.QUERY)) {
        throw Cursor.unexpected(pieces.get(0).token());
      }
      return query;
    } catch (SqlParseException e) {
      if (e.getCause() instanceof StackOverflowError tooDeep) {
        throw tooDeep;
      }
      int line = e.getPos() == null ? 1 : e.getPos().getLineNum();
      boolean atEnd = String.valueOf(e.getMessage()).contains("<EOF>\" at");
      throw Cursor.unexpected(atEnd ? token : piece(line).token());
    }
  }

  private Piece piece(int line) {
    return pieces.get(Math.max(0, Math.min(line - 1, last())));
  }

  /** Calcite takes some keywords for names where they are out of place. */
  private Piece named(String number, SqlNode name) {
    if (!Character.isDigit(number.charAt(0))) {
      throw Cursor.unexpected(token(name));
    }
    return pieces.get(Integer.parseInt(number));
  }

  /** Where the node starts. */
  Token token(SqlNode node) {
    return piece(node.getParserPosition().getLineNum()).token();
  }

  /** The mark of a {@code ?}, of a star, or of a name's last part. */
  Mark mark(SqlNode node) {
    if (node instanceof SqlIdentifier name && !name.isStar()) {
      return named(name.names.get(name.names.size() - 1), name).mark();
    } else if (node instanceof SqlDynamicParam parameter) {
      return parameters.get(parameter.getIndex());
    }
    return node instanceof SqlIdentifier
        ? piece(node.getParserPosition().getEndLineNum()).mark()
        : Mark.Flag.NONE;
  }

  /** The parts of a dotted name, without a star at its end. */
  List<Token> path(SqlNode name) {
    if (!(name instanceof SqlIdentifier identifier)) {
      throw Cursor.unexpected(token(name));
    }
    return identifier.names.stream()
        .filter(part -> !part.isEmpty())
        .map(part -> named(part, name).token())
        .toList();
  }

  Token name(SqlNode name) {
    return path(name).get(0);
  }

  /** The words that the user wrote for a join's kind. */
  List<Token> joinWords(SqlJoin join) {
    int line = join.getJoinTypeNode().getParserPosition().getLineNum();
    return in.between(piece(line).position(), piece(line + 1).position());
  }

  /** The text of each item of a select list. */
  List<String> itemTexts(SqlSelect select) {
    List<String> texts = new ArrayList<>();
    int first = select.getParserPosition().getLineNum();
    for (int i = first, depth = 0; first <= last(); i++) {
      String text = i > last() ? ")" : pieces.get(i).text();
      depth += text.endsWith("(") ? 1 : text.equals(")") ? -1 : 0;
      boolean ends = depth < 0 || (depth == 0 && Keywords.CLAUSES.contains(text.split(" ", -1)[0]));
      if (ends || i > last() || (depth == 0 && text.equals(","))) {
        int end = i > last() ? in.position() : pieces.get(i).position();
        texts.add(spelled(in.between(pieces.get(first).position(), end)));
        first = ends ? pieces.size() : i + 1;
      }
    }
    return texts;
  }

  private static String spelled(List<Token> tokens) {
    StringBuilder text = new StringBuilder();
    int end = Integer.MAX_VALUE;
    for (Token token : tokens) {
      text.append(text.isEmpty() || token.offset() == end ? "" : " ").append(token.text());
      end = token.offset() + token.text().length();
    }
    return text.toString();
  }
}
