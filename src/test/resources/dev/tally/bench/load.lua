-- A wrk script. Arguments: WORK SHAPE CONTENTS SEED KEY.
-- Unless the shape says otherwise, contents are Zipf(1) and users uniform over ten million.
local work, shape, contents, head
local AGENT = "Mozilla/5.0%20(Macintosh;%20Intel%20Mac%20OS%20X%2010_15_7)%20AppleWebKit/537.36%20(KHTML,%20like%20Gecko)%20Chrome/146.0.0.0%20Safari/537.36"
local PADDING = string.rep("x", 500)

function init(args)
  work, shape, contents = args[1], args[2], tonumber(args[3])
  math.randomseed(tonumber(args[4]))
  head = " HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer " .. args[5] .. "\r\n"
end

local function content()
  if shape == "viral" then return "c1" end
  if shape == "uniform" then return "c" .. math.random(contents) end
  local rank = math.floor(contents ^ math.random())
  if shape == "long" then return PADDING .. rank end
  if shape == "url" then return "https%3A%2F%2Fblog.example%2Fposts%2F" .. rank .. "%2F%3Futm_source%3Dx" end
  return "c" .. rank
end

local function user() return "u" .. math.random(10000000) end
local function address() return "10." .. math.random(0, 255) .. "." .. math.random(0, 255) .. "." .. math.random(0, 255) end

local function send(line, body, headers)
  return line .. head .. (headers or "") .. "Content-Length: " .. #(body or "") .. "\r\n\r\n" .. (body or "")
end

local function list(count, item, separator)
  local items = {}
  for i = 1, count do items[i] = item() end
  return table.concat(items, separator)
end

local function vote() return math.random() < 0.8 and "up" or "down" end

-- What follows the content in each kind of event. A batch takes its kind from the shape.
local events = {
  view = function() return '"type":"view","user":"' .. user() .. '"' end,
  add = function() return '"type":"add","counter":"shares"' end,
  like = function() return '"type":"like","user":"' .. user() .. '"' end,
  vote = function() return '"type":"like","kind":"' .. vote() .. '","user":"' .. user() .. '"' end,
  describe = function() return '"type":"describe","title":"' .. user() .. '"' end,
}

local works = {
  add = function() return send("POST /v1/contents/" .. content() .. "/counters/shares") end,
  vote = function() return send("PUT /v1/contents/" .. content() .. "/likes/" .. user() .. "?kind=" .. vote()) end,
  describe = function() return send("PATCH /v1/contents/" .. content(), '{"title":"' .. user() .. '"}') end,
  incr = function() return send("GET /INCR/" .. content()) end,
  like = function() return send("PUT /v1/contents/" .. content() .. "/likes/" .. user()) end,
  read = function() return send("GET /v1/contents/" .. content() .. "?user=" .. user()) end,
  feed = function() return send("GET /v1/contents?user=" .. user() .. "&id=" .. list(20, content, "&id=")) end,
  view = function()
    if shape == "public" then
      return send("POST /public/view?id=" .. content(), nil, "Origin: https://blog.example\r\nUser-Agent: "
        .. AGENT:gsub("%%20", " ") .. "\r\nX-Forwarded-For: " .. address() .. "\r\n")
    end
    local viewer = shape == "anonymous" and "ip=" .. address() .. "&agent=" .. AGENT or "user=" .. user()
    return send("POST /v1/contents/" .. content() .. "/views?" .. viewer)
  end,
  batch = function()
    local fields = events[shape] or events.view
    local event = function() return '{"content":"' .. content() .. '",' .. fields() .. "}" end
    return send("POST /v1/events", '{"events":[' .. list(1000, event, ",") .. "]}")
  end,
}

function works.mix()
  local draw = math.random()
  return (draw < 0.60 and works.read or draw < 0.95 and works.view or works.like)()
end

function request() return works[work]() end

function done(summary)
  local e = summary.errors
  print("RESULT " .. summary.requests .. " " .. (e.connect + e.read + e.write + e.status + e.timeout))
end
