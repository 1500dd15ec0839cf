-- Ends the batch script: runs the operations, at most once however often the batch is sent.
-- Returns: { server time, results, 1 if inboxes may have come or gone },
--          or just { server time } if the request came too late and nothing ran.
--
-- A lane has one batch in flight, so one receipt for each lane is enough.

-- Far longer than any deadline, which turns away the copies that come after the receipt has gone.
local RECEIPT_MS = 60000
local REFUSED_AS_FULL = 'full'

local storedReceipt = call('GET', RECEIPT)
local receipt = storedReceipt and cmsgpack.unpack(storedReceipt)
if serverNow > request.deadline or (receipt and receipt.attempt > request.attempt) then return { serverNow } end

local earlierResults = receipt and receipt.batch == request.batch and receipt.results
local results, keptResults, hasWrites = {}, {}, false

for number, operation in ipairs(request.operations) do
  local name, arguments, needsMemory = operation[1], operation[2], operation[4]
  step, textOffset = number, operation[3]
  if not once[name] then
    results[number] = (reads[name] or repeatable[name])(arguments) or false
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

Inboxes.save()
Jobs.save()
Consumers.sendHints()
if hasWrites then
  local newReceipt = { batch = request.batch, attempt = request.attempt, results = keptResults }
  call('SET', RECEIPT, cmsgpack.pack(newReceipt), 'PX', RECEIPT_MS)
end
return { serverNow, results, (haveInboxesChanged or earlierResults) and 1 or 0 }
