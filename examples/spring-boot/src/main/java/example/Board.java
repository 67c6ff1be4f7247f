package example;

import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.support.RestClientAdapter;
import org.springframework.web.service.invoker.HttpServiceProxyFactory;

/** A board whose views, votes and shares are counted by Tally. */
@SpringBootApplication
public class Board {
  public static void main(String[] arguments) {
    SpringApplication.run(Board.class, arguments);
  }

  @Bean
  Tally tally(
      RestClient.Builder builder,
      @Value("${tally.url}") String url,
      @Value("${tally.api-key}") String key) {
    RestClient client =
        builder.baseUrl(url).defaultHeaders(headers -> headers.setBearerAuth(key)).build();
    return HttpServiceProxyFactory.builderFor(RestClientAdapter.create(client))
        .build()
        .createClient(Tally.class);
  }
}
