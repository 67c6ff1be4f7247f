package dev.tally;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ArchitectureTest {
  /** Top first. The root package is the empty name. */
  private static final List<List<String>> LAYERS =
      List.of(
          List.of(".cli"),
          List.of(".imports"),
          List.of(".imports.columns"),
          List.of(".imports.formats"),
          List.of(".imports.input"),
          List.of(""),
          List.of(".browser"),
          List.of(".http", ".bus", ".webhook"),
          List.of(".api"),
          List.of(".redis", ".mongo", ".sqlite"),
          List.of(".admin", ".format1"),
          List.of(".command"),
          List.of(".query", ".spaces"),
          List.of(".counter"),
          List.of(".counter.flush"),
          List.of(".counter.append"),
          List.of(".counter.live"),
          List.of(".counter.node"),
          List.of(".journal"),
          List.of(".store"),
          List.of(".config", ".async"),
          List.of(".model"),
          List.of(".text"));

  private static final int MAX_FILES = 22;

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("dev.tally");

  @Test
  void packagesDependOnlyDownward() {
    List<String> seen = new ArrayList<>();
    for (List<String> layer : LAYERS) {
      layer.forEach(name -> seen.add("dev.tally" + name));
      for (String name : layer) {
        String[] forbidden =
            seen.stream().filter(other -> !other.equals("dev.tally" + name)).toArray(String[]::new);
        noClasses()
            .that()
            .resideInAPackage("dev.tally" + name)
            .should()
            .dependOnClassesThat()
            .resideInAnyPackage(forbidden)
            .allowEmptyShould(true)
            .check(CLASSES);
      }
    }
    assertThat(CLASSES).allMatch(type -> seen.contains(type.getPackageName()), "is in a layer");
  }

  @Test
  void everyPackageIsSmallAndSaysWhatItIsFor() throws IOException {
    Map<Path, List<Path>> packages =
        sources().stream().collect(Collectors.groupingBy(Path::getParent));
    assertThat(packages)
        .allSatisfy(
            (folder, files) ->
                assertThat(files)
                    .hasSizeLessThanOrEqualTo(MAX_FILES)
                    .contains(folder.resolve("package-info.java")));
  }

  @Test
  void noTwoClassesShareAName() throws IOException {
    assertThat(sources())
        .map(file -> file.getFileName().toString())
        .filteredOn(name -> !name.equals("package-info.java"))
        .doesNotHaveDuplicates();
  }

  private static List<Path> sources() throws IOException {
    try (Stream<Path> files = Files.walk(Path.of("src/main/java"))) {
      return files.filter(Files::isRegularFile).toList();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "io.vertx.redis.., redis",
    "io.vertx.ext.mongo.., mongo",
    "com.mongodb.., mongo",
    "org.bson.., mongo",
    "org.sqlite.., sqlite",
    "com.standardwebhooks.., webhook"
  })
  void eachDriverIsUsedInOnePackage(String driver, String home) {
    noClasses()
        .that()
        .resideOutsideOfPackage("dev.tally." + home)
        .and()
        .haveNameNotMatching(".*VertxInternals.*")
        .should()
        .dependOnClassesThat()
        .resideInAPackage(driver)
        .check(CLASSES);
  }

  @Test
  void oneClassUsesTheInternalsOfVertx() {
    noClasses()
        .that()
        .haveNameNotMatching(".*VertxInternals.*")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("io.vertx..impl..", "io.vertx..internal..")
        .check(CLASSES);
  }

  @Test
  void theCountingRulesArePlainJava() {
    noClasses()
        .that()
        .resideInAPackage("dev.tally.model")
        .should()
        .dependOnClassesThat()
        .resideInAPackage("io.vertx..")
        .check(CLASSES);
  }
}
