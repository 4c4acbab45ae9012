# Mines shopping baskets for frequent item sets and association rules, then recommends from them.
SCALE = (ARGV[0] || 1).to_f
STORES = (20 * SCALE).ceil
ITEMS = %w[bread milk eggs butter apples rice tea coffee jam cheese pasta beans oats soap salt
           honey fish leeks flour sugar limes nuts cream yeast].map(&:to_sym).freeze

Rule = Data.define(:given, :suggest, :confidence)

def frequent_sets(baskets, minimum)
  singles = baskets.flatten.tally.select { |_, count| count >= minimum }
  trimmed = baskets.map { |basket| (basket & singles.keys).sort }
  (2..3).each_with_object(singles.transform_keys { |item| [item] }) do |size, support|
    counts = Hash.new(0)
    trimmed.each do |basket|
      basket.combination(size) { |items| counts[items] += 1 if support.key?(items.take(size - 1)) }
    end
    support.update(counts.keep_if { |_, count| count >= minimum })
  end
end

def rules_from(support)
  support.reject { |items, _| items.one? }.flat_map do |items, count|
    items.filter_map do |item|
      given = items - [item]
      confidence = Rational(count, support.fetch(given))
      Rule.new(given.to_set, item, confidence) if confidence > 1/4r
    end
  end
end

def recommend(rules, basket)
  owned = Set.new(basket)
  rules.lazy.select { |rule| rule.given <= owned }.map(&:suggest).reject { |item| owned.include?(item) }.uniq.first(3)
end

rng = Random.new(27)
suggested = []
rule_count = STORES.times.sum do
  shelf = ITEMS.shuffle(random: rng)
  baskets = Array.new(1_200) { Array.new(rng.rand(3..11)) { shelf[(rng.rand**2 * shelf.size).to_i] }.uniq }
  training, trial = baskets.partition.with_index { |_, i| i % 8 != 0 }
  rules = rules_from(frequent_sets(training, 20)).sort_by { |rule| [-rule.confidence, rule.suggest, rule.given.sort] }
  trial.each { |basket| suggested.concat(recommend(rules, basket)) }
  rules.size
end
puts "rules #{rule_count} checksum #{suggested.tally.sum { |item, count| count * (ITEMS.index(item) + 1) }}"
