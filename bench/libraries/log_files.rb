# Measures Logger and puts into files, then reading those line by line.
require "logger"
require "tmpdir"

SCALE = (ARGV[0] || 1).to_f
ROUNDS = (10 * SCALE).ceil
EVENTS = 15_000
MOD = 1_000_000_007
ENTRY = /\A[A-Z], \[\S+ #\d+\] +(\w+) -- (\w+): (.*)/

def write_log(path, round)
  File.open(path, "w") do |file|
    logger = Logger.new(file, progname: "shop", level: :info)
    EVENTS.times do |n|
      logger.debug { "never shown #{n}" }
      if n % 10 == 0
        logger.warn("db") { "slow query table=orders ms=#{n % 900}" }
      else
        logger.info("request user=#{(n + round) % 500} path=/items/#{n % 77} ms=#{n % 250}")
      end
    end
  end
end

def write_table(log, table)
  File.open(table, "w") do |out|
    File.foreach(log, chomp: true) do |line|
      severity, source, message = ENTRY.match(line).captures
      fields = message.split.filter_map { |word| word.split("=") if word.include?("=") }.to_h
      out.puts [severity.downcase, source, fields["user"] || "-", fields["ms"]].join("\t")
      out.printf("%-8s %6.1f\n", "seconds", fields["ms"].to_i / 1000.0) if severity == "WARN"
    end
  end
end

def summarize(table)
  totals = Hash.new(0)
  File.open(table) do |file|
    while (line = file.gets)
      next if line.start_with?("seconds")
      severity, _source, user, millis = line.strip.split("\t")
      totals["#{severity}/#{user[-1]}"] += Integer(millis)
    end
  end
  totals.sort.sum { |key, total| key.sum * total }
end

checksum = 0
Dir.mktmpdir do |directory|
  log, table = %w[shop.log table.tsv].map { |name| File.join(directory, name) }
  ROUNDS.times do |round|
    write_log(log, round)
    write_table(log, table)
    checksum = (checksum * 31 + summarize(table) + File.size(table)) % MOD
  end
end

puts "checksum #{checksum}"
