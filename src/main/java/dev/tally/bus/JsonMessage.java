package dev.tally.bus;

import dev.tally.api.Answer;
import dev.tally.api.Api;
import dev.tally.api.Operation;
import dev.tally.model.Problem;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.eventbus.Message;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.Objects;

/** A plain message, and its way back. */
record JsonMessage(
    Operation operation, Message<Object> message, LocalCalls calls, DroppedMessages drops)
    implements Inbox.Request {
  @Override
  public boolean wantsReply() {
    return message.replyAddress() != null;
  }

  @Override
  public int size() {
    return message.body() instanceof JsonObject body
            && body.getValue("events") instanceof JsonArray events
        ? Math.max(1, events.size())
        : 1;
  }

  @Override
  public Future<?> serve() {
    Promise<Answer> answer = Promise.promise();
    try {
      calls.call(operation, MessageBodies.fields(operation, message.body()), answer);
    } catch (RuntimeException e) {
      answer.tryFail(Api.problem(e));
    }
    return answer.future().onComplete(this::reply, failure -> refuse((Problem) failure));
  }

  private void reply(Answer answer) {
    if (wantsReply()) {
      message.reply(MessageBodies.body(answer));
    } else if (answer instanceof Answer.Results batch) {
      batch.results().stream()
          .map(Answer.Result::error)
          .filter(Objects::nonNull)
          .forEach(error -> drops.add(message.address(), 1, Problem.invalid(error)));
    }
  }

  @Override
  public void refuse(Problem problem) {
    if (wantsReply()) {
      message.fail(problem.status(), problem.detail());
    } else {
      drops.add(message.address(), size(), problem);
    }
  }
}
