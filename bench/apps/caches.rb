# Measures linked structures: an LRU cache, a balanced tree with its own #each, a trie and a union-find.
SCALE = (ARGV[0] || 1).to_f
ROUNDS = (20 * SCALE).ceil

class LRU
  Node = Struct.new(:key, :value, :before, :after)
  attr_reader :misses

  def initialize(capacity)
    @capacity = capacity
    @nodes = {}
    @ring = Node.new
    @ring.before = @ring.after = @ring
    @misses = 0
  end

  def fetch(key)
    if (node = @nodes[key])
      unlink(node)
    else
      @misses += 1
      @nodes.delete(unlink(@ring.before).key) if @nodes.size == @capacity
      node = @nodes[key] = Node.new(key, yield(key))
    end
    node.before, node.after = @ring, @ring.after
    @ring.after = @ring.after.before = node
    node.value
  end

  private

  def unlink(node)
    node.before.after, node.after.before = node.after, node.before
    node
  end
end

class Tree
  include Enumerable

  class Node
    attr_accessor :key, :left, :right, :height

    def initialize(key)
      @key = key
      @height = 1
    end

    def tilt = (left&.height || 0) - (right&.height || 0)
    def measure = tap { @height = 1 + [left&.height || 0, right&.height || 0].max }
  end

  def add(key) = @root = insert(@root, key)

  def each(node = @root, &block)
    return unless node
    each(node.left, &block)
    yield node.key
    each(node.right, &block)
  end

  private

  def insert(node, key)
    return Node.new(key) if node.nil?
    case key <=> node.key
    when -1 then node.left = insert(node.left, key)
    when 1 then node.right = insert(node.right, key)
    end
    balance(node.measure)
  end

  def balance(node)
    return node if node.tilt.abs < 2
    heavy, light = node.tilt > 0 ? %i[left right] : %i[right left]
    child = node.send(heavy)
    node.send(:"#{heavy}=", rotate(child, light, heavy)) if child.tilt * node.tilt < 0
    rotate(node, heavy, light)
  end

  def rotate(node, from, to)
    top = node.send(from)
    node.send(:"#{from}=", top.send(to))
    top.send(:"#{to}=", node.measure)
    top.measure
  end
end

def trie_size(node) = 1 + node.sum { |_, child| trie_size(child) }

def root(parents, i) = parents[i] == i ? i : parents[i] = root(parents, parents[i])

state = 1
draw = ->(limit) { (state = (state * 1_103_515_245 + 12_345) % 2**31) / 64 % limit }
checksum = 0
ROUNDS.times do
  cache = LRU.new(500)
  total = 40_000.times.sum { cache.fetch(draw[900]) { |key| key * key } }
  tree = Tree.new
  6_000.times { tree.add(draw.(50_000)) }
  trie = {}
  5_000.times { draw.(1_000_000).digits.inject(trie) { |node, digit| node[digit] ||= {} } }
  parents = Array.new(10_000) { _1 }
  9_000.times { parents[root(parents, draw.(10_000))] = root(parents, draw.(10_000)) }
  groups = parents.each_index.count { |i| root(parents, i) == i }
  [total, cache.misses, tree.select(&:even?).sum, tree.each_cons(2).count { |a, b| b - a == 1 }, trie_size(trie), groups].each do |part|
    checksum = (checksum * 31 + part) % 1_000_000_007
  end
end
puts "checksum #{checksum}"
