package io.varve.cli;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.varve.Export;
import io.varve.History;
import io.varve.Lake;
import io.varve.Sql;
import io.varve.Track;
import io.varve.engine.Internal;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The direction of imports. */
class ArchitectureTest {
  private static final JavaClasses CODE =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .withImportOption(location -> !location.contains("/io/varve/shaded/"))
          .importPackages("io.varve");

  private static final Set<String> API = Set.of("io.varve", "io.varve.zset");

  private static void only(String user, String library) {
    noClasses()
        .that()
        .resideOutsideOfPackage(user)
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(CODE);
  }

  private static void usesOnly(String user, String... ours) {
    String[] allowed =
        Stream.concat(
                Stream.of(user, "io.varve", "io.varve.zset", "io.varve.shaded.."), Stream.of(ours))
            .toArray(String[]::new);
    classes()
        .that()
        .resideInAPackage(user)
        .should()
        .onlyDependOnClassesThat(
            resideInAnyPackage(allowed).or(resideOutsideOfPackage("io.varve..")))
        .check(CODE);
  }

  @Test
  void eachLibraryHasOneUser() {
    only("io.varve.table.log", "io.delta..");
    only("io.varve.duckdb..", "org.duckdb..");
    only("io.varve.bucket", "software.amazon..");
    only("io.varve.bucket", "com.azure..");
    only("io.varve.sql.parse..", "io.varve.shaded..");
    only("io.varve.cli.report..", "org.eclipse.elk..");
  }

  @Test
  void theCommandLineUsesThePublicApiAlone() {
    usesOnly("io.varve.cli..");
  }

  /** Each package may use the API's values, and the packages of the rows above its own. */
  @Test
  void lowerLayersKnowNothingOfHigherOnes() {
    List<List<String>> layers =
        List.of(
            List.of("text", "storage", "plan"),
            List.of("engine..", "function..", "export"),
            List.of("table..", "files..", "program", "sql.."),
            List.of("catalog", "derive"),
            List.of("history..", "view", "landing"),
            List.of("refresh"),
            List.of("statement"));
    List<String> below = new ArrayList<>();
    for (List<String> layer : layers) {
      List<String> packages = layer.stream().map("io.varve."::concat).toList();
      packages.forEach(each -> usesOnly(each, below.toArray(String[]::new)));
      below.addAll(packages);
    }
    usesOnly("io.varve.derive", "io.varve.plan", "io.varve.function");
    usesOnly(
        "io.varve.duckdb..",
        "io.varve.plan",
        "io.varve.engine..",
        "io.varve.function..",
        "io.varve.storage");
    usesOnly("io.varve.bucket", "io.varve.storage");
  }

  /** The dot is the parent package itself. */
  @ParameterizedTest
  @CsvSource({
    "history, definition algebra state run validate source merge repair inspect .",
    "table, format log scan . change write",
    "files, options problems convert listing records text workbook database .",
    "sql, lex syntax parse rewrite resolve .",
    "engine, parquet render . run",
    "function, value .",
    "duckdb, syntax callback function parquet rows .",
  })
  void aSubpackageUsesOnlyThoseBeforeIt(String parent, String order) {
    String root = "io.varve." + parent;
    List<String> packages =
        Stream.of(order.split(" "))
            .map(name -> name.equals(".") ? root : root + "." + name)
            .toList();
    assertThat(CODE.getPackage(root).getClassesInPackageTree())
        .extracting(JavaClass::getPackageName)
        .hasSameElementsAs(packages);
    for (int i = 1; i < packages.size(); i++) {
      noClasses()
          .that()
          .resideInAnyPackage(packages.subList(0, i).toArray(String[]::new))
          .should()
          .dependOnClassesThat()
          .resideInAPackage(packages.get(i))
          .check(CODE);
    }
  }

  @Test
  void noPackageHasACycleWithAnother() {
    slices().matching("io.varve.(**)").should().beFreeOfCycles().check(CODE);
  }

  /** The API's package has two layers: entry points above all internal code, and values below. */
  @Test
  void theValuesOfTheApiLieBelowAndItsEntryPointsAbove() {
    DescribedPredicate<JavaClass> entryPoints =
        belongToAnyOf(Lake.class, History.class, Track.class, Export.class, Sql.class);
    DescribedPredicate<JavaClass> internal =
        resideInAPackage("io.varve.*..").and(not(equivalentTo(Internal.class)));
    noClasses()
        .that(resideInAPackage("io.varve").and(not(entryPoints)))
        .should()
        .dependOnClassesThat(internal.or(entryPoints))
        .check(CODE);
    noClasses()
        .that(internal.and(resideOutsideOfPackage("io.varve.cli..")))
        .should()
        .dependOnClassesThat(entryPoints)
        .check(CODE);
  }

  /** The other classes that are named here keep temporary files of their own. */
  @Test
  void onlyTheLocalStorageTouchesFiles() {
    noClasses()
        .that()
        .resideOutsideOfPackage("io.varve.cli..")
        .and()
        .haveNameNotMatching(
            ".*\\.(LocalDisk|LockFile|FileCache|LocalCopy|SpillFolder|FileNames)(\\$.*)?")
        .should()
        .dependOnClassesThat(
            belongToAnyOf(
                Files.class,
                FileChannel.class,
                FileInputStream.class,
                FileOutputStream.class,
                RandomAccessFile.class))
        .check(CODE);
  }

  @Test
  void theApiShowsNoInternalType() {
    List<String> leaks =
        CODE.stream()
            .filter(
                type ->
                    API.contains(type.getPackageName())
                        && type.getModifiers().contains(JavaModifier.PUBLIC))
            .flatMap(type -> type.getMembers().stream())
            .filter(
                member ->
                    member.getModifiers().contains(JavaModifier.PUBLIC)
                        && !member.isAnnotatedWith(Internal.class))
            .filter(
                member ->
                    member.getAllInvolvedRawTypes().stream()
                        .map(type -> type.getBaseComponentType().getPackageName())
                        .anyMatch(name -> !API.contains(name) && !name.startsWith("java.")))
            .map(JavaMember::getFullName)
            .toList();
    assertThat(leaks).isEmpty();
  }
}
