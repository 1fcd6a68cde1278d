// Lists and tables, going in and coming out.
#ifndef KDPP_CONTAINERS_HPP
#define KDPP_CONTAINERS_HPP

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <iterator>
#include <limits>
#include <memory>
#include <new>
#include <type_traits>
#include <vector>

#include "error.hpp"

namespace kdpp {

/// Items count from 0. A set comes back in ascending order.
using Items = std::vector<size_t>;

/// Values that lie side by side and belong to someone else.
template <class T>
class Span {
 public:
  Span(T *data, size_t size) noexcept : data_(data), size_(size) {}

  T *data() const noexcept { return data_; }
  size_t size() const noexcept { return size_; }
  bool empty() const noexcept { return size_ == 0; }
  T *begin() const noexcept { return data_; }
  T *end() const noexcept { return data_ + size_; }
  T &operator[](size_t index) const noexcept { return data_[index]; }
  std::vector<std::remove_const_t<T>> to_vector() const { return {begin(), end()}; }

 private:
  T *data_;
  size_t size_;
};

namespace detail {

template <class Range>
using Element = std::decay_t<decltype(*std::begin(std::declval<const Range &>()))>;

template <class Range, class T, class = void>
inline constexpr bool is_array_of = false;
template <class Range, class T>
inline constexpr bool
    is_array_of<Range, T, std::void_t<decltype(std::data(std::declval<const Range &>()))>> =
        std::is_convertible_v<decltype(std::data(std::declval<const Range &>())), const T *>;

/// Reals, a mask and text are not indices, although C++ would convert them.
template <class From, class T>
inline constexpr bool stands_for =
    std::is_floating_point_v<T>
        ? std::is_arithmetic_v<From>
        : std::is_integral_v<From> && !std::is_same_v<From, bool> && !std::is_same_v<From, char>;

template <class T, class From>
T convert(From value) {
  if constexpr (std::is_unsigned_v<T> && std::is_signed_v<From>)
    if (value < 0) refuse("an index cannot be negative, but one is " + std::to_string(value));
  return static_cast<T>(value);
}

/// Leaves memory untouched until the library writes it, so that a refused request costs nothing.
template <class T>
std::unique_ptr<T[]> buffer(size_t rows, size_t columns = 1) {
  constexpr size_t most = std::numeric_limits<std::ptrdiff_t>::max() / sizeof(T) / 2;
  const bool fits = columns == 0 || rows <= most / columns;
  std::unique_ptr<T[]> values(fits ? new (std::nothrow) T[rows * columns] : nullptr);
  if (!values)
    throw Error(KDPP_TOO_LARGE, "there is no memory for " + std::to_string(rows) + " by " +
                                    std::to_string(columns) + " values");
  return values;
}

struct Unfilled {};

}  // namespace detail

/// An argument that takes braces or any container of numbers. An array of T is not copied.
template <class T>
class List {
 public:
  List() = default;
  List(std::initializer_list<T> values) : copy_(values) {}

  template <class Range, class From = detail::Element<Range>,
            class = std::enable_if_t<detail::stands_for<From, T>>>
  List(const Range &values) {
    if constexpr (detail::is_array_of<Range, T>) {
      view_ = {std::data(values), std::size(values)};
    } else {
      for (From value : values) copy_.push_back(detail::convert<T>(value));
    }
  }

  /// Null if the list is empty.
  const T *data() const noexcept { return size() == 0 ? nullptr : begin(); }
  size_t size() const noexcept { return view_.size() + copy_.size(); }
  const T *begin() const noexcept { return view_.empty() ? copy_.data() : view_.data(); }
  const T *end() const noexcept { return begin() + size(); }

 private:
  Span<const T> view_{nullptr, 0};
  std::vector<T> copy_;
};

/// A row-major table that owns its values. A loop over it gives the rows.
template <class T>
class Table {
 public:
  class RowIterator {
   public:
    using iterator_category = std::input_iterator_tag;
    using value_type = Span<const T>;
    using difference_type = std::ptrdiff_t;
    using pointer = void;
    using reference = value_type;

    RowIterator() = default;
    RowIterator(const Table *table, size_t row) noexcept : table_(table), row_(row) {}
    reference operator*() const noexcept { return (*table_)[row_]; }
    RowIterator &operator++() noexcept { return *this = {table_, row_ + 1}; }
    RowIterator operator++(int) noexcept { return {table_, row_++}; }
    bool operator==(const RowIterator &other) const noexcept { return row_ == other.row_; }
    bool operator!=(const RowIterator &other) const noexcept { return row_ != other.row_; }

   private:
    const Table *table_ = nullptr;
    size_t row_ = 0;
  };

  Table() = default;
  Table(size_t rows, size_t columns, detail::Unfilled)
      : rows_(rows), columns_(columns), values_(detail::buffer<T>(rows, columns)) {}
  /// A table of zeros.
  explicit Table(size_t rows, size_t columns) : Table(rows, columns, detail::Unfilled{}) {
    std::fill_n(data(), size(), T{});
  }
  Table(std::initializer_list<std::initializer_list<T>> rows) : Table(from_rows(rows)) {}
  /// From a container of rows, such as a vector of vectors.
  template <class Rows,
            class = std::enable_if_t<std::is_arithmetic_v<detail::Element<detail::Element<Rows>>>>>
  Table(const Rows &rows) : Table(from_rows(rows)) {}

  Table(const Table &other) : Table(other.rows_, other.columns_, detail::Unfilled{}) {
    std::copy_n(other.data(), size(), data());
  }
  Table(Table &&other) noexcept { swap(other); }
  Table &operator=(Table other) noexcept {
    swap(other);
    return *this;
  }

  size_t rows() const noexcept { return rows_; }
  size_t columns() const noexcept { return columns_; }
  /// The number of values: rows times columns.
  size_t size() const noexcept { return rows_ * columns_; }
  T *data() noexcept { return values_.get(); }
  const T *data() const noexcept { return values_.get(); }

  T &operator()(size_t row, size_t column) noexcept { return (*this)[row][column]; }
  const T &operator()(size_t row, size_t column) const noexcept { return (*this)[row][column]; }
  Span<T> operator[](size_t row) noexcept { return {data() + row * columns_, columns_}; }
  Span<const T> operator[](size_t row) const noexcept {
    return {data() + row * columns_, columns_};
  }
  RowIterator begin() const noexcept { return {this, 0}; }
  RowIterator end() const noexcept { return {this, rows_}; }

  friend bool operator==(const Table &a, const Table &b) {
    return a.rows_ == b.rows_ && a.columns_ == b.columns_ &&
           std::equal(a.data(), a.data() + a.size(), b.data());
  }
  friend bool operator!=(const Table &a, const Table &b) { return !(a == b); }

 private:
  template <class Rows>
  static Table from_rows(const Rows &rows) {
    const auto count = static_cast<size_t>(std::distance(std::begin(rows), std::end(rows)));
    Table table(count, count ? std::size(*std::begin(rows)) : 0, detail::Unfilled{});
    size_t next = 0;
    for (const auto &row : rows) {
      if (std::size(row) != table.columns_)
        detail::refuse("row " + std::to_string(next) + " has " + std::to_string(std::size(row)) +
                       " values, but row 0 has " + std::to_string(table.columns_));
      std::transform(std::begin(row), std::end(row), table[next++].begin(),
                     [](auto value) { return detail::convert<T>(value); });
    }
    return table;
  }

  void swap(Table &other) noexcept {
    std::swap(rows_, other.rows_);
    std::swap(columns_, other.columns_);
    std::swap(values_, other.values_);
  }

  size_t rows_ = 0, columns_ = 0;
  std::unique_ptr<T[]> values_;
};

using Matrix = Table<double>;

enum class Layout { row, column };

/// A matrix without gaps that belongs to someone else, such as an Eigen or Armadillo matrix.
struct MatrixView {
  MatrixView(const double *values, size_t row_count, size_t column_count,
             Layout order = Layout::row) noexcept
      : data(values), rows(row_count), columns(column_count), layout(order) {}
  template <class M, class = std::enable_if_t<std::is_same_v<M, Matrix>>>
  MatrixView(const M &matrix) noexcept
      : MatrixView(matrix.data(), matrix.rows(), matrix.columns()) {}

  Matrix to_matrix() const {
    Matrix copy(rows, columns, detail::Unfilled{});
    for (size_t i = 0; i < rows; i++)
      for (size_t j = 0; j < columns; j++)
        copy(i, j) = data[layout == Layout::row ? i * columns + j : j * rows + i];
    return copy;
  }

  const double *data;
  size_t rows, columns;
  Layout layout;
};

/// For each item or vertex, the nearest of some chosen ones, and how far away that is.
struct Nearest {
  Items nearest;
  std::vector<double> distance;
};

namespace detail {

inline void require_size(size_t size, size_t expected, const char *name) {
  if (size != expected)
    refuse(name + (" has " + std::to_string(size)) + " values, but needs " +
           std::to_string(expected));
}

/// An optional argument for C: null if it is empty, and otherwise of the expected size.
template <class Values>
auto optional_data(const Values &values, size_t expected, const char *name) {
  if (values.size() != 0) require_size(values.size(), expected, name);
  return values.size() != 0 ? values.data() : nullptr;
}

inline std::vector<const char *> c_labels(const std::vector<std::string> &labels) {
  std::vector<const char *> pointers;
  pointers.reserve(labels.size());
  for (const auto &label : labels) pointers.push_back(label.empty() ? nullptr : c_text(label));
  return pointers;
}

}  // namespace detail

}  // namespace kdpp

#endif
