def attempt
  p yield
rescue Exception => e
  puts "#{e.class}: #{e.message}"
end

module Greeting
  def self.included(base) = puts("included in #{base}")
  def greet = "hello"
end

module Loud
  def greet = super.upcase
end

class Person
  def self.inherited(heir) = puts("inherited by #{heir.inspect[0, 7]}")
  def self.method_added(name) = (@added ||= []) << name

  include Greeting
  prepend Loud
  LIMIT = 3
  SECRET = 4
  private_constant :SECRET
  @@count = 0
  p attr_accessor(:name)
  alias_method :title, :name

  private

  attr_reader :age
  define_method(:hidden) { |a, b = 2| [a, b] }
end

class Student < Person; end
p Person.ancestors.first(3), Person.instance_variable_get(:@added), Person.new.greet
p Person.instance_methods(false).sort, Person.private_instance_methods(false).sort
p Person.constants, Person.class_variables, Object.const_get("Person::LIMIT"), Student.const_defined?(:LIMIT, false)
p Student < Person, Person <= Greeting, Person < String, Person <=> Student, Person.subclasses
attempt { Person::SECRET }
attempt { Person.const_set(:lower, 1) }
attempt { Person.new.age }
attempt { Student.remove_method(:greet) }
attempt { Greeting.include(Greeting) }
attempt { Class.new(Class) }

Student.send(:public, :hidden)
p Student.new.hidden(1)
Student.undef_method(:greet)
p Student.new.respond_to?(:greet), Student.undefined_instance_methods

anonymous = Class.new(Person) { def greet = "anonymous" }
p anonymous.name, anonymous.new.greet
Named = anonymous
p anonymous.name, anonymous.singleton_class, anonymous.singleton_class.attached_object
p Module.new.set_temporary_name("draft<1>").name

module Tools
  def twice(n) = n * 2
  module_function :twice

  module_function

  def thrice(n) = n * 3
end
p Tools.twice(2), Tools.thrice(2), Tools.singleton_methods.sort

copy = Person.dup
copy.define_method(:only_in_copy) { 1 }
p Person.method_defined?(:only_in_copy), copy::LIMIT, copy.new.greet
Tools.freeze
attempt { Tools.define_method(:late) {} }
