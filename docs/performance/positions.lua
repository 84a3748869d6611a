-- For wrk: asks for Kalah positions drawn evenly from those with up to 24 stones in play.
local requests, turn = {}, 0

local function position()
  local stones, pits = 24, {}
  for pit = 1, 12 do
    pits[pit] = 0
    while math.random(stones + 13 - pit) <= stones do
      pits[pit], stones = pits[pit] + 1, stones - 1
    end
  end
  return table.concat(pits, ",")
end

function init()
  for i = 1, 200000 do
    requests[i] = wrk.format("GET", "/v1/kalah?position=" .. position())
  end
end

function request()
  turn = turn % #requests + 1
  return requests[turn]
end
