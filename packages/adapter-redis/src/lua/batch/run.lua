-- Ends the batch script: runs the operations, at most once however often the batch is sent.
-- Returns: { server time, results, 1 if inboxes may have come or gone },
--          or just { server time } if nothing ran, because the request came too late or without its upload.

local REFUSED_AS_FULL, PUT_OFF = 'full', 'later'

local receipt, upload = Receipts.load(request.sender), request.upload
if serverNow > request.deadline or receipt.attempt > request.attempt then return { serverNow } end

if upload then
  if receipt.attempt ~= request.attempt or receipt.pieces ~= upload.pieces then return { serverNow } end
  local joined, last = Receipts.joinPieces(request.sender, receipt), 0
  for number, length in ipairs(upload.lengths) do
    ARGV[number + 1], last = sub(joined, last + 1, last + length), last + length
  end
end

local function sizeOf(value)
  if type(value) ~= 'table' then return type(value) == 'string' and #value or 0 end
  local size = 0
  for i = 1, #value do size = size + sizeOf(value[i]) end
  return size
end

local earlierResults = receipt.batch == request.batch and receipt.results
local results, keptResults, hasWrites = {}, {}, upload ~= nil
local replyBytes, measured = 0, 0

-- A reply holds up its connection, so what can wait is put off once this one is as long as the link allows.
local function isReplyFull()
  for number = measured + 1, step - 1 do replyBytes = replyBytes + sizeOf(results[number]) end
  measured = step - 1
  return replyBytes >= request.replyBytes
end

local function runOperations()
  for number, operation in ipairs(request.operations) do
    local name, arguments, needsMemory = operation[1], operation[2], operation[4]
    step, textOffset = number, operation[3]
    if not once[name] then
      results[number] = isReplyFull() and PUT_OFF or (reads[name] or repeatable[name])(arguments) or false
    elseif earlierResults then
      results[number] = earlierResults[number]
    elseif needsMemory and request.isFull then
      results[number] = REFUSED_AS_FULL
    else
      results[number] = once[name](arguments) or false
    end
    keptResults[number] = once[name] and results[number] or false
    hasWrites = hasWrites or not reads[name]
  end
end

-- An operation can still fail on a damaged record. Those before it have written in part, so the rest is saved too.
local isSound, fault = pcall(runOperations)
Keys.save()
Inboxes.save()
Jobs.save()
if not isSound then error(fault, 0) end
Consumers.sendHints()
if hasWrites then
  Receipts.dropPieces(request.sender, receipt)
  receipt.batch, receipt.attempt, receipt.results = request.batch, request.attempt, keptResults
  Receipts.save(request.sender, receipt)
end
return { serverNow, results, (haveInboxesChanged or earlierResults) and 1 or 0 }
