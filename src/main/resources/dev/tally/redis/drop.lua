#!lua flags=allow-oom
-- Drops those tables of marks that no event has renewed since they were listed.
-- KEYS: expiries, then the tables. ARGV: the time.
for i = 2, #KEYS do
  local expiresAt = redis.call('ZSCORE', KEYS[1], KEYS[i])
  if expiresAt and tonumber(expiresAt) <= tonumber(ARGV[1]) then
    redis.call('UNLINK', KEYS[i])
    redis.call('ZREM', KEYS[1], KEYS[i])
  end
end
return 0
