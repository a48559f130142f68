// Numbers and strings as one text, for the resume file and for messages between ranks. A number is
// a line of digits, and a string is its length on a line, its bytes and a line feed.
#pragma once

#include <charconv>
#include <map>
#include <stdexcept>
#include <string>
#include <vector>

namespace tilelife::driver {

// A struct takes part by having `static auto fields(auto& self)`, which ties its members.
class Packer {
 public:
  void add(std::uint64_t number) { text_.append(std::to_string(number)).append("\n"); }
  void add(const std::string& string) {
    add(string.size());
    text_.append(string).append("\n");
  }
  template <class Item>
  void add(const std::vector<Item>& items) {
    add(items.size());
    for (const Item& item : items) add(item);
  }
  template <class Value>
  void add(const std::map<std::string, Value>& entries) {
    add(entries.size());
    for (const auto& [key, value] : entries) {
      add(key);
      add(value);
    }
  }
  template <class Struct>
  requires requires(const Struct& object) { Struct::fields(object); }
  void add(const Struct& object) {
    std::apply([this](const auto&... field) { (this->add(field), ...); }, Struct::fields(object));
  }

  std::string text() && { return std::move(text_); }

 private:
  std::string text_;
};

// Throws std::invalid_argument for a text that a Packer did not make.
class Unpacker {
 public:
  explicit Unpacker(std::string_view text) : rest_(text) {}

  void take(std::uint64_t& number) {
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), number);
    if (error != std::errc()) throw std::invalid_argument("a number is missing");
    take_line(static_cast<std::size_t>(end - rest_.data()));
  }
  void take(std::string& string) { string = take_line(take_count()); }
  template <class Item>
  void take(std::vector<Item>& items) {
    items.clear();
    for (std::uint64_t count = take_count(); count > 0; --count) take(items.emplace_back());
  }
  template <class Value>
  void take(std::map<std::string, Value>& entries) {
    for (std::uint64_t count = take_count(); count > 0; --count)
      take(entries[std::string(take_line(take_count()))]);
  }
  template <class Struct>
  requires requires(Struct& object) { Struct::fields(object); }
  void take(Struct& object) {
    std::apply([this](auto&... field) { (this->take(field), ...); }, Struct::fields(object));
  }

 private:
  std::uint64_t take_count() {
    std::uint64_t count = 0;
    take(count);
    return count;
  }
  std::string_view take_line(std::size_t length) {
    if (length >= rest_.size() || rest_[length] != '\n') throw std::invalid_argument("a line is cut short");
    const std::string_view line = rest_.substr(0, length);
    rest_.remove_prefix(length + 1);
    return line;
  }

  std::string_view rest_;
};

template <class Value>
std::string pack(const Value& value) {
  Packer packer;
  packer.add(value);
  return std::move(packer).text();
}

template <class Value>
Value unpack(std::string_view text) {
  Value value{};
  Unpacker(text).take(value);
  return value;
}

}  // namespace tilelife::driver
