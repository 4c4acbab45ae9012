# Measures business-style objects: keyword arguments, option Hashes, Comparable, callbacks, memoizing and dynamic calls.
SCALE = (ARGV[0] || 1).to_f
ORDERS = (170_000 * SCALE).ceil

class Money
  include Comparable
  attr_reader :cents, :currency

  def self.zero = @zero ||= new(0)

  def initialize(cents, currency: :usd)
    @cents = Integer(cents)
    @currency = currency
    freeze
  end

  def +(other) = self.class.new(cents + other.cents, currency:)
  def *(factor) = self.class.new((cents * factor).round, currency:)
  def <=>(other) = cents <=> other.cents
end

module Observable
  def on(event, &handler) = (handlers[event] ||= []) << handler

  private

  def handlers = @handlers ||= {}
  def emit(event, *args, **details) = handlers[event]&.each { |handler| handler.call(*args, **details) }
end

class Record
  @@created = 0

  def self.created = @@created
  def self.fields = @fields ||= []

  def self.field(name, default: nil)
    fields << name
    define_method(name) { @attributes.fetch(name, default) }
    define_method(:"#{name}=") { |value| @attributes[name] = value }
  end

  def initialize(**attributes)
    @@created += 1
    @attributes = attributes
  end

  def valid? = self.class.fields.all? { |name| !public_send(name).nil? }
end

class Line < Record
  field :price
  field :quantity, default: 1

  def total = price * quantity
end

class Order < Record
  MOVES = { pay: { from: %i[open], to: :paid }, ship: { from: %i[paid], to: :shipped }, cancel: { from: %i[open paid], to: :void } }
  field :id
  field :lines
  field :state, default: :open

  def total = @total ||= lines.sum(Money.zero, &:total)

  def apply(move)
    rule = MOVES.fetch(move)
    rule[:from].include?(state) && (self.state = rule[:to])
  end
end

class Shop
  include Observable
  DEFAULTS = { discount: 0.0, moves: %i[pay ship], note: nil }.freeze

  def process(order, options = {})
    options = DEFAULTS.merge(options)
    return unless order.valid? && order.lines.all?(&:valid?)
    charge = order.total * (1 - options[:discount])
    options[:moves].each { |move| emit(move, order, charge:) if order.apply(move) }
  end
end

shop = Shop.new
takings = Money.zero
largest = Money.zero
counts = Hash.new(0)
shop.on(:pay) { |_order, charge:| takings += charge }
shop.on(:ship) { |order, **| largest = [largest, order.total].max }
%i[pay ship cancel].each { |move| shop.on(move) { |order, **| counts[order.state] += 1 } }

ORDERS.times do |id|
  lines = (0..id % 4).map { |i| Line.new(price: Money.new(100 + (id * 37 + i) % 5000), quantity: 1 + i) }
  order = Order.new(id:, lines:)
  case id % 5
  when 0 then shop.process(order, discount: 0.1)
  when 1, 2 then shop.process(order, moves: %i[pay cancel ship])
  else shop.process(order)
  end
end
puts "records #{Record.created}, takings #{takings.cents}, largest #{largest.cents}"
p counts
