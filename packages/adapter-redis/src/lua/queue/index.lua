-- Reads the index, with the changes made so far in this script. Every call costs a logarithm of its size.

local Index = {}

-- Up to `limit` entries from `first` to `last`, including those that start with `last`.
function Index.range(first, last, limit)
  Jobs.saveIndex()
  return call('ZRANGE', INDEX, '[' .. first, '(' .. last .. LAST, 'BYLEX', 'LIMIT', 0, limit)
end

function Index.count(first, last)
  Jobs.saveIndex()
  return call('ZLEXCOUNT', INDEX, '[' .. first, '(' .. last .. LAST)
end

function Index.drop(first, last)
  call('ZREMRANGEBYLEX', INDEX, '[' .. first, '(' .. last .. LAST)
end

-- The ids in an inbox's entries. `idAt` is where the id starts, if that is the same in all.
local function idsOf(inbox, entries, idAt)
  local ids, statusAt = {}, #inbox.prefix + 1
  for i = 1, #entries do
    local entry, start = entries[i], idAt
    if not start then
      local width = ORDER_WIDTHS[sub(entry, statusAt, statusAt)]
      start = width and statusAt + width + 1 or string.find(entry, '\0', statusAt, true) + RANK_WIDTH + 1
    end
    ids[i] = sub(entry, start)
  end
  return ids
end

function Index.jobsOf(inbox, entries)
  return Jobs.getAll(inbox, idsOf(inbox, entries))
end

-- The jobs whose places lie from `first` to `last`.
function Index.jobs(inbox, first, last, limit)
  return Index.jobsOf(inbox, Index.range(inbox.prefix .. first, inbox.prefix .. last, limit))
end

-- A track is the waiting jobs that share a place up to the rank: those of one function, or those held back.
-- Lists the tracks that have jobs, from the place `first`, by jumping from each to the next. Nil if over `most`.
function Index.tracks(inbox, first, most)
  local tracks, from, last = {}, inbox.prefix .. first, inbox.prefix .. WAITING
  while #tracks <= most do
    local entry = Index.range(from, last, 1)[1]
    if not entry then return tracks end
    local track = sub(entry, 1, (string.find(entry, '\0', 1, true)))
    tracks[#tracks + 1], from = track, track .. LAST
  end
end

local function advanceReader(reader, chunkSize)
  reader.at = reader.at + 1
  if reader.at > #reader.entries and reader.from then
    local entries = Index.range(reader.from, reader.track, chunkSize)
    reader.entries, reader.at, reader.from = entries, 1, #entries == chunkSize and entries[chunkSize] .. '\0'
  end
  local entry = reader.entries[reader.at]
  reader.rank = entry and tonumber(sub(entry, #reader.track + 1, #reader.track + RANK_WIDTH), 16) or math.huge
end

-- The ids and the entries of the tracks' first `limit` jobs by rank. `start` is where to begin within each.
function Index.idsByRank(inbox, tracks, start, limit)
  if #tracks == 0 then return {}, {} end
  if #tracks == 1 then
    local entries = Index.range(tracks[1] .. start, tracks[1], limit)
    return idsOf(inbox, entries, #tracks[1] + RANK_WIDTH + 1), entries
  end
  local readers, entries, chunkSize = {}, {}, math.ceil(limit / #tracks) + 4
  for i, track in ipairs(tracks) do
    readers[i] = { track = track, from = track .. start, entries = {}, at = 0 }
    advanceReader(readers[i], chunkSize)
  end
  while #entries < limit do
    local best = readers[1]
    for i = 2, #readers do
      if readers[i].rank < best.rank then best = readers[i] end
    end
    if best.rank == math.huge then break end
    entries[#entries + 1] = best.entries[best.at]
    advanceReader(best, chunkSize)
  end
  return idsOf(inbox, entries), entries
end
