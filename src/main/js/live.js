// With data-live, follows the counts that the page shows.
import { settleSoon } from "./changes.js";
import { serverId, store, tick } from "./counts.js";
import { address, batches, idQuery, pause } from "./server.js";
import { tag } from "./tag.js";

/** Over HTTP/1.1 a browser has six connections to a host, for all its tabs. A hidden tab takes none. */
const MAX_STREAMS = 3;

/** By URL. One that has failed stays here for its pause. */
const streams = new Map();
let failures = 0;

export function listen(shown) {
  const isLive = (tag.dataset.live ?? "false") !== "false" && !document.hidden;
  // The server's spelling is the shortest, and an id that it has answered is valid.
  const ids = isLive ? shown.map(serverId).filter((id) => id !== undefined) : [];
  const urls = batches(ids)
    .slice(0, MAX_STREAMS)
    .map((batch) => address("live", idQuery(batch)));
  streams.forEach((stream, url) => urls.includes(url) || (stream.close(), streams.delete(url)));
  urls.forEach((url) => streams.has(url) || open(url));
}

function open(url) {
  const stream = new EventSource(url);
  streams.set(url, stream);
  stream.onmessage = (event) => {
    failures = 0;
    store(JSON.parse(event.data), tick());
    settleSoon();
  };
  // By itself it would give up at a proxy's 502.
  stream.onerror = async () => {
    stream.close();
    await pause(failures++);
    if (streams.get(url) === stream) streams.delete(url);
    settleSoon();
  };
}
