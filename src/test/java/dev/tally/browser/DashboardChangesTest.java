package dev.tally.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import dev.tally.testing.Programs;
import dev.tally.testing.TestTally;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an owner changes from the dashboard. */
class DashboardChangesTest extends DashboardFixture {
  @Test
  void theFirstCommandWorksAsCopiedAndAsShown(@TempDir Path folder) throws IOException {
    Programs.require("curl");
    profile.grantPermissions(List.of("clipboard-read"));
    signIn(WRITER, "overview?space=default");
    assertTexts("h1", "Nothing counted yet");
    assertThat(page.locator("main")).not().containsText(WRITER);
    String like = page.locator("pre").last().textContent();
    button("Copy").first().click();
    assertThat(paste(folder, page.evaluate("navigator.clipboard.readText()")))
        .contains("\"counted\":true");
    refreshUntil(page.locator("h1"), "Today");
    assertTexts(".value", "1", "1", "0");

    Files.writeString(Files.createDirectory(folder.resolve("data")).resolve("api-key"), ADMIN);
    assertThat(paste(folder, like)).contains("\"liked\":true");
  }

  @Test
  void eachKeyIsOfferedOnlyWhatItMayDo() {
    sendViews("blog", "/a", 1);
    signIn(READER, "content?id=/a");
    assertThat(page.locator(".subject button")).hasCount(0);
    button("Sign out").click();
    signIn(WRITER, "content?id=/a");
    assertTexts(".subject button", "Edit", "Hide");
    assertThat(page.getByText("Add a site")).hasCount(0);
    open("settings?space=default");
    assertThat(page.locator("main")).containsText("Sign in with an admin key to change these.");

    button("Sign out").click();
    tally
        .config()
        .getJsonArray("keys")
        .add(Visitor.json("{'key': 'shop-key', 'scope': 'admin', 'spaces': ['blog', 'shop']}"));
    tally.restart();
    signIn("shop-key", "health");
    assertTexts("#space option", "blog");
    assertTexts(".value", "Healthy");
    open("settings");
    assertThat(page.locator("main")).containsText("Tally’s settings file declares this space.");
    open("add");
    assertTexts("#site-name option", "shop");
  }

  @Test
  void aContentIsDescribedHiddenSetMergedAndDeleted() {
    send("blog", view("/old"), view("/new"), view("/other"), like("/old", "ann", "like"));
    signIn(ADMIN, "content?id=/old");
    button("Edit").click();
    page.locator("#new-title").fill("옛 글");
    page.locator("#new-tags").fill("여행\n\n a,b ");
    confirm();
    assertTexts("h1, .tags a", "옛 글", "여행", "a,b");

    button("Hide").click();
    confirm();
    assertTexts(".tags .badge", "Hidden from rankings");
    assertThat(TestTally.objects(tally.get("/v1/top?space=blog&by=views"), "items")).hasSize(2);
    button("Unhide").click();
    confirm();

    button("Set a total").click();
    page.getByLabel("New total").fill("1200");
    confirm();
    assertTexts(".value", "1,200", "0", "1", "0");
    button("Set a total").click();
    page.locator("#measure").selectOption("like");
    page.getByLabel("New total").fill("0");
    confirm();
    assertThat(page.locator("#toast")).containsText("The total is now 1. It cannot go below");

    button("Merge").click();
    page.locator("#into").fill("/old/");
    page.keyboard().press("Enter");
    assertTexts("[role=alert]", "That is this page. Choose another.");
    page.locator("#into").fill("ne");
    page.keyboard().press("Enter");
    assertThat(page.locator("[role=alert]")).containsText("Nothing has been counted for “/ne”");
    page.locator("#into").fill("https://blog.example/new");
    assertTexts("#into-hint", "“/new” has 1 view.");
    awaitNewPage(this::confirm);
    assertTexts(".title .note", "/new");
    assertTexts(".value", "1,201", "0", "1", "0");

    button("Delete").click();
    proxy.dropAnswers("DELETE");
    page.locator("dialog .danger").click();
    assertThat(page.locator("[role=alert]")).containsText("It is safe to try again.");
    proxy.heal();
    awaitNewPage(this::confirm);
    assertTexts("#viewed .id", "/other");
  }

  @Test
  void aSiteIsAddedCountedChangedAndDeleted() {
    try (TestSite site = new TestSite()) {
      signIn(ADMIN, "overview?space=default");
      page.locator("#site-address").fill("my blog");
      button("Add the site").click();
      assertThat(page.locator("[role=alert]")).containsText("is not a web address");
      page.locator("#site-address").fill(site.url().replace("http://", "") + "/posts/1?x");
      assertThat(page.locator("#site-name")).hasValue("127.0.0.1");
      page.locator("#site-name").fill("blog");
      button("Add the site").click();
      assertThat(page.locator("[role=alert]"))
          .containsText("There is a space named “blog” already.");
      page.locator("#site-name").fill("mine");
      awaitNewPage(button("Add the site")::click);
      assertTexts("h1", "Waiting for the first view");

      site.anyPage(page.locator("pre").first().textContent() + ScriptFixture.VIEWS);
      try (Page visitor = profile.newPage()) {
        visitor.navigate(site.url() + "/글");
        assertThat(visitor.locator("#views")).hasText("1");
      }
      refreshUntil(page.locator("h1"), "Today");
      assertTexts(".value", "1", "1", "0");
      assertTexts("#viewed .id", "/글");

      open("settings?space=mine");
      assertThat(page.getByLabel("Time zone")).hasValue("America/Los_Angeles");
      page.getByLabel("Time zone").selectOption("Europe/Paris");
      page.getByLabel("Cooldown").selectOption("8 hours");
      page.getByLabel("Kinds").fill("Like");
      button("Save").click();
      assertThat(page.locator("[role=alert]")).containsText("like buttons stop working");
      page.getByLabel("Kinds").fill("like, views");
      button("Save").click();
      assertThat(page.locator("[role=alert]")).containsText("Nothing was changed");
      page.getByLabel("Kinds").fill("like, 좋아요,");
      awaitNewPage(button("Save")::click);
      assertThat(spaces("mine").get(0).getMap())
          .containsEntry("timezone", "Europe/Paris")
          .containsEntry("cooldown", "8h")
          .containsEntry("kinds", List.of("like", "좋아요"))
          .containsEntry("origins", List.of(site.url()))
          .containsEntry("ids", "url");
    }

    button("Delete this site…").click();
    page.locator("#confirm-name").fill("min");
    page.keyboard().press("Enter");
    assertTexts("[role=alert]", "That is not its name, so nothing was deleted.");
    page.locator("#confirm-name").fill("mine");
    confirm();
    assertTexts("#toast", "Deleted “mine”.");
    assertTexts("#space option", "blog", "default", "forum");
    assertThat(spaces("mine")).isEmpty();
  }

  @Test
  void savingKeepsTheRulesThatTheFormDoesNotShow() {
    String rules =
        """
        {'kinds': ['a,b'], 'choices': {'vote': {'up': 1, 'down': -1}}, 'counters': ['shares'],
         'cooldown': '1h30m', 'ids': 'url', 'params': [], 'origins': ['https://shop.example'],
         'publicRankings': true, 'anonymousLikes': false, 'trending': {'halfLife': '1h'}}
        """;
    JsonObject before = tally.ok("PUT", "/v1/spaces/shop", Visitor.json(rules).encode());
    signIn(ADMIN, "settings?space=shop");
    page.getByLabel("Time zone").selectOption("UTC");
    awaitNewPage(button("Save")::click);
    assertThat(spaces("shop")).containsExactly(before.put("timezone", "UTC"));
  }

  private void confirm() {
    page.locator("dialog .buttons button").first().click();
    assertThat(page.locator("dialog")).hasCount(0);
  }

  private static List<JsonObject> spaces(String name) {
    return TestTally.objects(tally.get("/v1/spaces"), "items").stream()
        .filter(space -> space.getString("name").equals(name))
        .toList();
  }

  private static String paste(Path folder, Object command) {
    return Programs.run("sh", "-c", "unset TALLY_API_KEY; cd '" + folder + "'; " + command);
  }
}
