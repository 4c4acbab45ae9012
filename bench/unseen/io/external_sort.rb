# Sorts a text file of meter readings through temporary run files and a merge, then reads the result back.
require "tmpdir"
require "fileutils"
SCALE = (ARGV[0] || 1).to_f
FILES = (20 * SCALE).ceil
ROWS = 24_000

def write_readings(path, rng)
  File.open(path, "w") do |file|
    ROWS.times { |n| file.puts "meter-#{rng.rand(10_000..99_999)}\t#{n}\t#{rng.rand(5_000)}" }
  end
end

def split_into_runs(path, dir)
  FileUtils.mkdir_p(dir)
  File.foreach(path).each_slice(2_000).with_index do |lines, n|
    File.write(File.join(dir, format("run-%03d.tsv", n)), lines.sort.join)
  end
  Dir.glob("run-*.tsv", base: dir).map { |name| File.join(dir, name) }
end

def merge(paths, target)
  files = paths.map { |path| File.open(path) }
  heads = files.map { |file| [file.gets, file] }.sort_by(&:first)
  File.open(target, "w") do |out|
    until heads.empty?
      line, file = heads.shift
      out << line
      following = file.gets or next
      heads.insert(heads.bsearch_index { |other, _| other >= following } || -1, [following, file])
    end
  end
ensure
  files&.each(&:close)
end

rng = Random.new(12)
checksum = bytes = 0
Dir.mktmpdir("sort") do |dir|
  input, output, runs = %w[input.tsv sorted.tsv runs].map { |name| File.join(dir, name) }
  FILES.times do
    write_readings(input, rng)
    merge(split_into_runs(input, runs), output)
    FileUtils.rm_r(runs)
    bytes += File.stat(output).size
    File.foreach(output, chomp: true) { |line| checksum = (checksum * 31 + line.rpartition("\t").last.to_i) % 1_000_000_007 }
  end
end
puts "bytes #{bytes} checksum #{checksum}"
