package io.varve.statement;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.varve.Deployment;
import io.varve.Location;
import io.varve.Problem;
import io.varve.VarveException;
import io.varve.catalog.Catalog;
import io.varve.files.listing.FileListing;
import io.varve.files.options.GivenOptions;
import io.varve.files.options.ListedFile;
import io.varve.sql.parse.Script;
import io.varve.sql.syntax.Statement;
import io.varve.sql.syntax.Statement.IfExists;
import io.varve.storage.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The definitions in the {@code .sql} files of a folder, at any depth.
 *
 * @param definitions by their names. Each replaces what exists, however it was written
 */
record DefinitionFolder(List<Statement.CreateSchema> schemas, Map<String, Definition> definitions) {

  record Definition(Location file, Statement statement) {}

  static DefinitionFolder read(Deployment deployment, UnaryOperator<String> naming) {
    DefinitionFolder folder = new DefinitionFolder(new ArrayList<>(), new TreeMap<>());
    FileListing listing =
        FileListing.under(deployment.folder(), new GivenOptions(Map.of()).exclusions());
    Stream.concat(listing.files().stream(), listing.others().stream())
        .map(ListedFile::path)
        .filter(file -> file.name().toLowerCase(Locale.ROOT).endsWith(".sql"))
        .forEach(
            file ->
                in(
                    file,
                    () -> {
                      Script.forEach(
                          text(file, deployment.variables()),
                          naming,
                          statement -> folder.add(file, statement));
                      return file;
                    }));
    if (folder.definitions.isEmpty()) {
      throw VarveException.usage(
          "there is no definition in " + deployment.folder(),
          "give a folder of .sql files with CREATE statements");
    }
    return folder;
  }

  /** Names the file in a refusal. */
  static <T> T in(Location file, Supplier<T> work) {
    try {
      return work.get();
    } catch (VarveException e) {
      throw new VarveException(
          e.kind(),
          e.problems().stream()
              .map(each -> new Problem(file + ": " + each.fact(), each.next()))
              .toList(),
          e);
    }
  }

  private static String text(Location file, Map<String, String> variables) {
    String text;
    try {
      text = UTF_8.newDecoder().decode(ByteBuffer.wrap(Storage.of(file).readAll(file))).toString();
    } catch (CharacterCodingException e) {
      throw VarveException.usage("it is not UTF-8 text", "save it as UTF-8");
    } catch (IOException e) {
      throw VarveException.retry("it cannot be read: " + e, e);
    }
    return Variables.fill(text, variables);
  }

  private void add(Location file, Statement statement) {
    IfExists replace = IfExists.REPLACE;
    if (statement instanceof Statement.CreateSchema it) {
      schemas.add(new Statement.CreateSchema(it.name(), IfExists.KEEP, it.comment()));
    } else if (statement instanceof Statement.CreateTable it) {
      add(
          file,
          it.name(),
          new Statement.CreateTable(
              it.name(), IfExists.KEEP, it.columns(), it.storage(), it.query()));
    } else if (statement instanceof Statement.CreateLink it) {
      add(file, it.name(), new Statement.CreateLink(it.name(), replace, it.location()));
    } else if (statement instanceof Statement.CreateFileTable it) {
      add(
          file,
          it.name(),
          new Statement.CreateFileTable(
              it.name(), replace, it.columns(), it.storage(), it.path(), it.options()));
    } else if (statement instanceof Statement.CreateView it) {
      add(
          file,
          it.name(),
          new Statement.CreateView(it.name(), replace, false, it.definition(), it.query()));
    } else if (statement instanceof Statement.CreateHistory it) {
      add(
          file,
          it.name(),
          new Statement.CreateHistory(it.name(), replace, it.clauses(), it.paths(), it.options()));
    } else if (statement instanceof Statement.CreatePlainView it && !it.temporary()) {
      add(
          file,
          it.name(),
          new Statement.CreatePlainView(
              it.name(), replace, false, it.columns(), it.comment(), it.text(), it.query()));
    } else {
      throw VarveException.usage(
          "it has a statement that is no lasting definition",
          "keep only CREATE statements in the folder, and run others with varve sql");
    }
  }

  private void add(Location file, String name, Statement statement) {
    Definition other = definitions.put(Catalog.canonical(name), new Definition(file, statement));
    if (other != null) {
      throw VarveException.usage(
          name + " is also defined in " + other.file(), "keep one of the two");
    }
  }
}
