package dev.tally.browser;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tally.api.Answer;
import org.junit.jupiter.api.Test;

class AudienceTest {
  @Test
  void anAnswerThatIsNotListedIsNeverWrittenForThePublic() {
    assertThatThrownBy(() -> Audience.PUBLIC.json(new Answer.Liker("ann", "2027-01-02T09:00:00Z")))
        .hasMessageContaining("Liker has no fields to show");
  }
}
