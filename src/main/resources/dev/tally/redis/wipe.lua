#!lua flags=allow-oom
-- Drops the journal if a cursor is at its end. KEYS: state, entries. ARGV: epoch, seq, id.
local epoch, last, lastId = unpack(redis.call('HMGET', KEYS[1], 'epoch', 'last', 'lastId'))
if epoch ~= ARGV[1] or tonumber(last) ~= tonumber(ARGV[2]) or lastId ~= ARGV[3] then return 0 end
return redis.call('UNLINK', KEYS[1], KEYS[2])
