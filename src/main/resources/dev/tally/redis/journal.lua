-- Returns the entries after a cursor and, given a draft, tests its marks and appends it.
-- The first line, with the flags, is added by the caller.
--
-- KEYS: state, entries, expiries, then the draft's tables of marks
-- ARGV: the cursor, then the draft if there is one. Its marks' fields have 8 bytes each.
-- An entry is its id (8 bytes), its report's length (4), the report and the body.
-- The reply is {status, time, first seq, more, report, entry...}.
local READ, APPENDED, TRIMMED, LOST = 0, 1, 2, 3
local ABSENT, REPLACED, KEPT, SKIPPED, UNEXPECTED = 0, 1, 2, 3, 4
local PAGE_BYTES, PAGE_ENTRIES, MAX_MARKS, ONLY_LOOK = 4194304, 4096, 500000000, '\255\255\255\255'

local state, entries, expiries = KEYS[1], KEYS[2], KEYS[3]
local cursorEpoch, cursorSeq, cursorId, id, body, fencing, trimTo, deadline, keepMillis, runs, rules, allFields =
  unpack(ARGV)
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
local epoch, first, last, lastId, fence =
  unpack(redis.call('HMGET', state, 'epoch', 'first', 'last', 'lastId', 'fence'))
if epoch ~= cursorEpoch then return {LOST, now} end
first, last = tonumber(first), tonumber(last)
if redis.call('LLEN', entries) ~= last - first + 1 then return {LOST, now} end

local seq = tonumber(cursorSeq)
if seq == 0 then
  seq = first - 1
elseif seq < first then
  return {TRIMMED, now}
elseif seq > last
    or cursorId ~= (seq == last and lastId or redis.call('LINDEX', entries, seq - last - 1):sub(1, 8)) then
  return {LOST, now}
end

local reply, seen, bytes = {READ, now, seq + 1, 0, ''}, seq, 0
while seen < last and bytes < PAGE_BYTES and seen - seq < PAGE_ENTRIES do
  for _, entry in ipairs(redis.call('LRANGE', entries, seen - last, math.min(seen - last + 15, -1))) do
    reply[#reply + 1], seen, bytes = entry, seen + 1, bytes + #entry
  end
end
if seen < last then
  reply[4] = 1
  return reply
end
if not id or now > tonumber(deadline) or seq < tonumber(fence) then
  return reply
end

-- A script has no rollback, so everything that can refuse comes before the first write.
for i = 4, #KEYS do
  if redis.call('HLEN', KEYS[i]) >= MAX_MARKS then
    return redis.error_reply('FULL a table holds ' .. MAX_MARKS .. ' marks')
  end
end

-- A run is some marks of one table with no field twice: one HMGET and one HSET.
-- A rule is the value, floor and gate that some consecutive marks share.
local report, parts, renewed, done, runAt, ruleAt, left = {}, {}, {}, 0, 1, 1, 0
local key, count, value, floor, gate
while runAt <= #runs do
  key, count, runAt = struct.unpack('>i4i4', runs, runAt)
  key = KEYS[key]
  local fields = {struct.unpack(string.rep('c8', count), allFields, 8 * done + 1)}
  local had = redis.call('HMGET', key, unpack(fields, 1, count))
  local changes, size = {}, 0
  for i = 1, count do
    if left == 0 then left, value, floor, gate, ruleAt = struct.unpack('>i4c4i4i4', rules, ruleAt) end
    left = left - 1
    local outcome = ABSENT
    if gate >= 0 and report[gate + 1] ~= ABSENT then
      outcome = SKIPPED
    elseif had[i] then
      local was = struct.unpack('>i4', had[i])
      if was <= floor then
        outcome = REPLACED
      -- A floor below -1 is the complement of the value that is expected, which 0 always meets.
      elseif floor < -1 and was ~= 0 and was ~= -1 - floor then
        outcome = UNEXPECTED
      else
        outcome = KEPT
      end
    end
    if outcome <= REPLACED and value ~= ONLY_LOOK then
      changes[size + 1], changes[size + 2], size = fields[i], value, size + 2
    end
    report[done + i] = outcome
  end
  if size > 0 then redis.call('HSET', key, unpack(changes, 1, size)) end
  if value ~= ONLY_LOOK and not renewed[key] then
    renewed[key] = redis.call('ZADD', expiries, now + keepMillis, key)
  end
  parts[#parts + 1] = string.char(unpack(report, done + 1, done + count))
  done = done + count
end

reply[1], reply[5] = APPENDED, table.concat(parts)
redis.call('RPUSH', entries, id .. struct.pack('>i4', done) .. reply[5] .. body)
trimTo = tonumber(trimTo)
if trimTo > first then
  redis.call('LTRIM', entries, trimTo - first, -1)
  first = trimTo
end
redis.call('HSET', state, 'first', first, 'last', last + 1, 'lastId', id,
  'fence', fencing == 'RAISE' and last + 1 or fence)
return reply
