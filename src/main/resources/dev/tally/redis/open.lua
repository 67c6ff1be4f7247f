#!lua flags=allow-oom
-- Creates the journal unless it is there whole.
-- KEYS: state, entries, and where format 1 kept the state. ARGV: an id, the first entry.
local state, entries, released = KEYS[1], KEYS[2], KEYS[3]

-- Takes over a journal of format 1. The text in its place fails every script of a node of that format.
if redis.call('TYPE', released).ok == 'hash' then redis.call('RENAME', released, state) end
redis.call('SET', released, 'moved by a newer Tally')

local epoch, first, last = unpack(redis.call('HMGET', state, 'epoch', 'first', 'last'))
if not epoch or redis.call('LLEN', entries) ~= last - first + 1 then
  epoch = ARGV[1]
  redis.call('UNLINK', entries)
  redis.call('RPUSH', entries, epoch .. struct.pack('>i4', 0) .. ARGV[2])
  redis.call('HSET', state, 'epoch', epoch, 'first', 1, 'last', 1, 'lastId', epoch, 'fence', 1)
end
return epoch
