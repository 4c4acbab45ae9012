# Measures rendering ERB templates with escaping and helpers, and compiling one now and then.
require "erb"

SCALE = (ARGV[0] || 1).to_f
PAGES = (14_000 * SCALE).ceil
MOD = 1_000_000_007

Product = Struct.new(:id, :name, :cents, :tags, :blurb)

TEMPLATE = <<~HTML
  <!doctype html>
  <title><%= h title %></title>
  <ul class="products">
  <% products.each_with_index do |product, index| -%>
    <li id="product-<%= product.id %>" class="<%= index.even? ? "even" : "odd" %>">
      <a href="/products/<%= slug(product.name) %>?from=<%= u title %>"><%= h product.name %></a>
      <span class="price"><%= money(product.cents) %></span>
      <% unless product.tags.empty? -%>
      <small><%= product.tags.map { |tag| "#" + tag.to_s }.join(" ") %></small>
      <% end -%>
      <p><%= h truncate(product.blurb, 48) %></p>
    </li>
  <% end -%>
  </ul>
HTML

class View
  include ERB::Util

  ERB.new(TEMPLATE, trim_mode: "-").def_method(self, "render(title, products)")

  def slug(name) = name.downcase.gsub(/[^a-z0-9]+/, "-").delete_suffix("-")
  def money(cents) = "$#{(cents / 100).to_s.reverse.scan(/\d{1,3}/).join(",").reverse}.#{format("%02d", cents % 100)}"
  def truncate(text, limit) = text.length > limit ? "#{text[0, limit - 1].rstrip}…" : text
end

NAMES = ["Oak Desk", "Crème Brûlée Torch", "Nuts & Bolts <M4>", "Kettle 1.7 L", "\"Classic\" Lamp"].freeze
BLURBS = ["Sturdy and plain.", "Made by hand in small batches, then oiled twice & left to dry.", "Très élégant, même après des années d'usage quotidien."].freeze
catalog = Array.new(200) { |n| Product.new(n, "#{NAMES[n % 5]} #{n}", n * 7919 % 900_000, %i[new sale eco].first(n % 4), BLURBS[n % 3]) }

view = View.new
checksum = 0
PAGES.times do |page|
  title = "Page #{page} of Tom & Jerry's"
  products = catalog[page % 180, 20]
  html = page % 200 == 0 ? ERB.new(TEMPLATE, trim_mode: "-").result(view.instance_eval { binding }) : view.render(title, products)
  checksum = (checksum * 31 + html.bytesize + html.count("&")) % MOD
end

puts "checksum #{checksum}"
