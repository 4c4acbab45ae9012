module Inputs
  def account = Account.new(1, "ada")
  def names = %i[id name]
  def adder = ->(x) { x + 1 }
  def bound = account.method(:plus)
  def list = [1, 2]
end

module Greeting
  def greet = :hello
end

class Account
  LIMIT = 5
  @@opened = 0
  attr_accessor :id, :name

  def initialize(id, name)
    @id = id
    @name = name
  end

  def self.count = @@opened += 1
  def plus(x) = @id + x
  define_method(:defined) { |x| @id + x }
  def method_missing(name, *arguments) = name == :ghost ? arguments.size : super
  def respond_to_missing?(name, _private) = name == :ghost
end
__END__
BasicObject#instance_eval            account.instance_eval { @id }
BasicObject#instance_exec            account.instance_exec(2) { |x| @id + x }
BasicObject#method_missing           account.ghost(1)
Kernel#Array                         Array(list)
Kernel#binding                       binding.local_variable_get(:list).equal?(list)
Kernel#caller                        caller(0, 1).size
Kernel#catch                         catch(:done) { throw :done, 1 }
Kernel#class                         account.class.name
Kernel#clone                         account.clone
Kernel#define_singleton_method       Object.new.define_singleton_method(:a) { 1 }
Kernel#dup                           account.dup
Kernel#eval                          eval("1 + 2")
Kernel#extend                        Object.new.extend(Greeting).greet
Kernel#freeze                        Account.new(1, nil).freeze
Kernel#hash                          account.hash # varies
Kernel#inspect                       account.inspect
Kernel#instance_variable_defined?    account.instance_variable_defined?(:@id)
Kernel#instance_variable_get         account.instance_variable_get(:@id)
Kernel#instance_variable_get String  names.map { |name| account.instance_variable_get("@#{name}") }
Kernel#instance_variable_set         account.instance_variable_set(:@id, 2)
Kernel#instance_variables            account.instance_variables
Kernel#is_a?                         account.is_a?(Greeting)
Kernel#lambda                        lambda { |x| x }.call(1)
Kernel#loop                          i = 0; loop { break if (i += 1) > n }
Kernel#method                        account.method(:id).call
Kernel#object_id                     Object.new.object_id # varies
Kernel#public_send                   names.map { |name| account.public_send(name) }
Kernel#raise                         begin; raise ArgumentError, "bad"; rescue => error; error.message; end
Kernel#respond_to?                   names.count { |name| account.respond_to?(name) }
Kernel#respond_to? absent            account.respond_to?(:absent)
Kernel#send                          names.map { |name| account.send(name) }
Kernel#send String                   account.send("#{names[0]}=", 1)
Kernel#tap and then                  account.tap { |it| it.id = 1 }.then(&:id)
Exception#backtrace                  begin; raise "bad"; rescue => error; error.backtrace.empty?; end
NoMethodError                        begin; list.absent; rescue NoMethodError => error; error.name; end
Class.new                            Class.new(Account)
Class.new { }                        Class.new { attr_reader :a; def b = 1 }.new.b
Class variable                       Account.count
Module.new                           Module.new
Module#===                           case account when String, Integer, Array then 1 when Account then 2 end
Module#<                             Account < Greeting
Module#ancestors                     Account.ancestors.first
Module#const_get                     Account.const_get(:LIMIT)
Module#const_get String              Object.const_get("Account::LIMIT")
Module#define_method                 Greeting.define_method(:extra) { 1 }
Module#define_method call            account.defined(1)
Module#include                       Class.new { include Greeting }
Module#instance_methods              Account.instance_methods(false).size
Module#method_defined?               Account.method_defined?(:id)
Method#call                          bound.call(1)
Method#to_proc                       numbers.map(&bound)
Proc#call                            adder.call(1)
Proc#>>                              (adder >> adder).call(1)
Proc#curry                           ->(a, b) { a + b }.curry[1][2]
Thread#[]                            Thread.current[:key] = Thread.current[:other]
ENV#[]                               ENV["LANG"]
