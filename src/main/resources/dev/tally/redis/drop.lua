#!lua flags=allow-oom
-- Drops those tables of marks whose time has come, and counts them. It goes by Redis's clock, which
-- also set the times, so no node's clock can end the marks of all. KEYS: expiries, then the tables.
-- ARGV: due, or all to drop them whatever their time.
local now, dropped = redis.call('TIME')[1] * 1000, 0
for i = 2, #KEYS do
  local expiresAt = redis.call('ZSCORE', KEYS[1], KEYS[i])
  if expiresAt and (ARGV[1] == 'all' or tonumber(expiresAt) <= now) then
    redis.call('UNLINK', KEYS[i])
    dropped = dropped + redis.call('ZREM', KEYS[1], KEYS[i])
  end
end
return dropped
