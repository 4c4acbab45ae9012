# Measures the csv library: generating an export, then parsing it as rows and with headers and converters.
require "csv"

SCALE = (ARGV[0] || 1).to_f
ROUNDS = (26 * SCALE).ceil
MOD = 1_000_000_007
CITIES = ["Lisbon", "São Paulo", "Kraków", "New York, NY", "東京", "Oslo"].freeze
NOTES = ["", "call back", "said \"maybe\"", "two\nlines", nil, "paid in full"].freeze

def export(round)
  CSV.generate do |csv|
    csv << %w[id customer city quantity price note]
    1500.times do |row|
      n = round * 1500 + row
      csv << [n, "Customer #{n % 313}", CITIES[n % 6], 1 + n % 9, (n % 4000) / 100.0, NOTES[n % 7]]
    end
  end
end

checksum = 0
ROUNDS.times do |round|
  text = export(round)
  cells = CSV.parse(text).sum { |row| row.count { |cell| cell && !cell.empty? } }
  revenue = Hash.new(0)
  CSV.parse(text, headers: true, converters: :numeric) do |row|
    revenue[row["city"]] += (row["quantity"] * row["price"] * 100).round
  end
  summary = revenue.sort.map(&:to_csv).join
  checksum = (checksum * 31 + cells + text.bytesize + summary.sum) % MOD
end

puts "checksum #{checksum}"
