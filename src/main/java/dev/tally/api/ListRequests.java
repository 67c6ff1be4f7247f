package dev.tally.api;

import static io.vertx.core.Future.succeededFuture;

import dev.tally.command.ReadCommand;
import dev.tally.command.SpaceCommand;
import dev.tally.model.Space;
import dev.tally.query.LikeLists;
import dev.tally.query.UserLikes;
import dev.tally.store.Indexes;
import io.vertx.core.Future;
import java.util.List;

/** The lists that are paged by a cursor. */
final class ListRequests {
  private static final int LIKES_OF_USER_PER_PAGE = 1000;

  private ListRequests() {}

  static Future<Answer.Likers> likers(Input input) {
    return likes(input, Indexes.Side.CONTENT, input.content())
        .map(
            page ->
                new Answer.Likers(
                    Answers.likers(page.likes()),
                    Cursors.write(page.next()),
                    Answers.onlyTrue(page.stale())));
  }

  static Future<Answer.Likes> likes(Input input) {
    return likes(input, Indexes.Side.USER, input.requiredUser())
        .map(
            page ->
                new Answer.Likes(
                    page.likes().stream()
                        .map(like -> new Answer.LikedContent(like.content(), Answers.since(like)))
                        .toList(),
                    Cursors.write(page.next()),
                    Answers.onlyTrue(page.stale())));
  }

  private static Future<LikeLists.Page> likes(Input input, Indexes.Side side, String subject) {
    return input.send(
        new ReadCommand.Likes(
            input.space(),
            side,
            subject,
            input.kind(),
            Cursors.place(input.fields()),
            input.limit()));
  }

  static Future<Answer.Feed> feed(Input input) {
    Space space = input.space();
    return input
        .send(new ReadCommand.Feed(space, Cursors.newLikes(space, input.fields()), input.limit()))
        .map(
            page ->
                new Answer.Feed(
                    page.likes().stream().map(Answers::newLike).toList(),
                    Cursors.write(space, page.next()),
                    Answers.onlyTrue(page.restarted())));
  }

  /** In every space that the store knows, unless one is named. */
  static Future<Answer.OfUser> ofUser(Input input) {
    String user = input.listedUser();
    Cursors.InSpace from = Cursors.inSpace(input.fields());
    Future<List<String>> all =
        input.fields().has("space")
            ? succeededFuture(List.of(input.space().name()))
            : input.send(new SpaceCommand.Names(input.spaces()));
    return all.compose(
        names -> {
          List<String> left =
              names.stream().filter(name -> name.compareTo(from.space()) >= 0).sorted().toList();
          if (left.isEmpty()) {
            return succeededFuture(new Answer.OfUser(List.of(), null));
          }
          String space = left.get(0);
          Cursors.InSpace nextSpace =
              left.size() > 1 ? new Cursors.InSpace(left.get(1), UserLikes.Position.START) : null;
          return input
              .send(
                  new ReadCommand.OfUser(
                      space,
                      user,
                      space.equals(from.space()) ? from.position() : UserLikes.Position.START,
                      LIKES_OF_USER_PER_PAGE))
              .map(
                  page ->
                      new Answer.OfUser(
                          page.likes().stream()
                              .map(
                                  like ->
                                      new Answer.GivenLike(
                                          space, like.content(), like.kind(), Answers.since(like)))
                              .toList(),
                          Cursors.write(
                              page.next() != null
                                  ? new Cursors.InSpace(space, page.next())
                                  : nextSpace)));
        });
  }

  static Future<Answer.Changes> changes(Input input) {
    Space space = input.space();
    return input
        .send(new ReadCommand.Changed(space, Cursors.change(space, input.fields()), input.limit()))
        .map(
            page ->
                new Answer.Changes(
                    page.contents().stream()
                        .map(content -> Answers.content(space, content, false))
                        .toList(),
                    Cursors.write(space, page.next()),
                    Answers.onlyTrue(page.restarted())));
  }
}
