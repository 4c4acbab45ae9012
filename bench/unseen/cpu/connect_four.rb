# Plays Connect Four against itself with alpha-beta search on immutable bitboard positions.
SCALE = (ARGV[0] || 1).to_f
GAMES = (20 * SCALE).ceil

class Position
  HEIGHT = 7
  COLUMNS = [3, 2, 4, 1, 5, 0, 6].freeze
  DIRECTIONS = [1, HEIGHT - 1, HEIGHT, HEIGHT + 1].freeze
  attr_reader :turns

  def initialize(mine = 0, filled = 0, turns = 0)
    @mine, @filled, @turns = mine, filled, turns
  end

  def moves = COLUMNS.select { |column| @filled[column * HEIGHT + 5].zero? }
  def play(column) = Position.new(theirs, @filled | (@filled + (1 << column * HEIGHT)), turns + 1)
  def over? = lost? || turns == 42
  def estimate = promise(@mine) - promise(theirs)

  def lost?
    DIRECTIONS.any? do |step|
      pairs = theirs & (theirs >> step)
      pairs.anybits?(pairs >> 2 * step)
    end
  end

  private

  def theirs = @mine ^ @filled

  def promise(stones)
    DIRECTIONS.sum do |step|
      pairs = stones & (stones >> step)
      population(pairs) + 4 * population(pairs & (pairs >> step))
    end
  end

  def population(bits)
    count = 0
    while bits.nonzero?
      bits &= bits - 1
      count += 1
    end
    count
  end
end

class Engine
  attr_reader :nodes

  def initialize(depth:)
    @depth = depth
    @nodes = 0
  end

  def choose(position) = position.moves.min_by { |column| search(position.play(column), @depth, -10_000, 10_000) }

  def search(position, depth, alpha, beta)
    @nodes += 1
    return -1_000 - depth if position.lost?
    return position.estimate if depth.zero? || position.turns == 42

    position.moves.each do |column|
      score = -search(position.play(column), depth - 1, -beta, -alpha)
      return beta if score >= beta
      alpha = score if score > alpha
    end
    alpha
  end
end

rng = Random.new(44)
engine = Engine.new(depth: 4)
turns = GAMES.times.sum do
  position = 3.times.inject(Position.new) { |board, _| board.play(rng.rand(7)) }
  position = position.play(engine.choose(position)) until position.over?
  position.turns
end
puts "turns #{turns} nodes #{engine.nodes}"
