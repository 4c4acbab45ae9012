# Libraries that are native in CRuby work outside the main Ractor.
Warning[:experimental] = false
%w[bigdecimal date time json stringio strscan digest monitor].each { require it }

puts Ractor.new {
  [
    Time.parse("2 Jan 2020 10:00 EST").utc.iso8601,
    Date.strptime("2020-02-03", "%F").jisx0301,
    Date.iso8601("2020-W06-1").to_s,
    JSON.generate(JSON.parse('{"a": [1.5, null]}')),
    (BigDecimal("1.5") * 2).to_s,
    Digest::MD5.hexdigest("text"),
    Monitor.new.synchronize { StringScanner.new("ab").scan(/a/) },
    ($stdout = StringIO.new).tap { pp :captured }.string,
  ]
}.value

log, lock = Ractor.new { [StringIO.new("one\ntwo\n").tap(&:gets), Monitor.new] }.value
p lock.synchronize { [log.lineno, log.read] }
