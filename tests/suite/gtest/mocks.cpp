// gMock's matchers and mocks, on random values and random scripts. The first argument is the seed.
#include <gmock/gmock.h>

#include <iomanip>

using namespace testing;

static unsigned state;
static int Random(int bound) { return int(((state = state * 1664525 + 1013904223) >> 16) % bound); }

static std::string RandomText(const char *letters, int longest) {
  std::string text;
  for (int count = Random(longest + 1); count--;) text += letters[Random(strlen(letters))];
  return text;
}

MATCHER(IsEven, "") { return arg % 2 == 0; }
MATCHER_P2(Is_inRange10, low, high, "") {
  *result_listener << "which is " << arg - low << " above " << low;
  return arg >= low && arg <= high;
}

static Matcher<int> RandomMatcher(int depth = 1) {
  const int value = Random(4);
  switch (Random(depth ? 9 : 6)) {
    case 0: return _;
    case 1: return value;
    case 2: return Lt(value);
    case 3: return Ge(value);
    case 4: return IsEven();
    case 5: return Is_inRange10(value, value + 1);
    case 6: return Not(RandomMatcher(0));
  }
  const Matcher<int> first = RandomMatcher(0), second = RandomMatcher(0);
  return Random(2) ? Matcher<int>(AllOf(first, second)) : AnyOf(first, second);
}

TEST(Matchers, Containers) {
  using Numbers = std::vector<int>;
  for (int round = 0; round < 60; round++) {
    Numbers numbers(Random(5));
    std::vector<Matcher<int>> each(Random(2) ? numbers.size() : Random(5));
    for (int &number : numbers) number = Random(4);
    for (Matcher<int> &matcher : each) matcher = RandomMatcher();
    const Matcher<const Numbers &> all[] = {ElementsAreArray(each), UnorderedElementsAreArray(each), IsSubsetOf(each),
                                            IsSupersetOf(each), Contains(RandomMatcher())};
    const Matcher<const Numbers &> matcher = all[Random(5)];
    EXPECT_THAT(numbers, Random(3) ? matcher : Not(matcher)) << "round " << std::hex << round + 160;
  }
}

TEST(Matchers, Strings) {
  const char *const patterns[] = {"a+b*", "(a|b){2,3}", "^[[:alpha:]]?=", "b$", ""};
  for (int round = 0; round < 40; round++) {
    const std::string text = RandomText("abB=-\n", 5), part = RandomText("ab", 2), pattern = patterns[Random(5)];
    const Matcher<const std::string &> all[] = {part, HasSubstr(part), StrCaseEq(part), MatchesRegex(pattern),
                                                ContainsRegex(pattern), WhenBase64Unescaped(StartsWith("i"))};
    EXPECT_THAT(text, all[Random(6)]);
  }
}

struct Point {
  int x;
  friend std::ostream &operator<<(std::ostream &out, Point point) { return out << '<' << std::setw(3) << point.x << '>'; }
};

TEST(Matchers, Others) {
  const int array[] = {1, Random(3)};
  EXPECT_THAT(array, ElementsAre(1, 3));
  EXPECT_THAT(Point{Random(50)}, Field("x", &Point::x, Gt(99)));
  EXPECT_THAT(std::optional(Random(9) / 4.0), Optional(DoubleNear(3, 0.5)));
  ASSERT_THAT(std::pair(1, 'a'), Pair(1, Ne('a')));
  ADD_FAILURE() << "after an assertion";
}

struct Machine {
  virtual ~Machine() = default;
  virtual int Step(int) = 0;
  virtual int Read(int) const = 0;
};

struct MockMachine : Machine {
  MOCK_METHOD(int, Step, (int), (override));
  MOCK_METHOD(int, Read, (int), (const, override));
};

// It has at most one prerequisite, since gMock lists several in the order of their addresses.
static void Expect(MockMachine &mock, Sequence &sequence, Expectation &last, bool is_in_sequence) {
  const Matcher<int> matcher = RandomMatcher(0);
  auto &call = EXPECT_CALL(mock, Step(matcher));
  if (Random(5) == 0) call.Description("named");
  const int count = Random(3);
  const Cardinality times[] = {Exactly(count), AtLeast(count), AtMost(count), Between(1, count + 2)};
  if (Random(2)) call.Times(times[Random(4)]);
  const int order = is_in_sequence ? 0 : Random(4);
  if (order == 1) call.InSequence(sequence);
  if (order == 2 && last != Expectation()) call.After(last);
  for (int once = Random(3); once--;) call.WillOnce(Return(100 + Random(100)));
  if (Random(3) == 0) call.WillRepeatedly([](int argument) { return -argument; });
  if (Random(3) == 0) call.RetiresOnSaturation();
  last = call;
}

struct Scripts : TestWithParam<int> {};

TEST_P(Scripts, Run) {
  MockMachine plain;
  NiceMock<MockMachine> nice;
  StrictMock<MockMachine> strict;
  MockMachine *const all[] = {&plain, &nice, &strict}, &mock = *all[Random(3)];
  if (Random(2)) ON_CALL(mock, Read(RandomMatcher())).WillByDefault(Return(7));
  if (Random(2)) ON_CALL(mock, Step).WillByDefault(ReturnArg<0>());
  for (int part = 0; part < 2; part++) {
    Sequence sequence;
    Expectation last;
    std::optional<InSequence> in_sequence;
    if (Random(3) == 0) in_sequence.emplace();
    for (int count = Random(4); count--;) Expect(mock, sequence, last, in_sequence.has_value());
    for (int count = Random(6); count--;) {
      const int argument = Random(4), result = Random(6) ? mock.Step(argument) : mock.Read(argument);
      printf("%d gives %d\n", argument, result);
    }
    if (part == 0) printf("verified: %d\n", Random(2) ? Mock::VerifyAndClear(&mock) : Mock::VerifyAndClearExpectations(&mock));
  }
}
INSTANTIATE_TEST_SUITE_P(Random, Scripts, Range(0, 30));

// From here on the tests are of what no host has: many threads. They run only if a filter names them.
#ifdef __GPUC__
static NiceMock<MockMachine> *shared;
struct DISABLED_Threads : Test {
  static void SetUpTestSuite() {
    shared = new NiceMock<MockMachine>;
    InSequence in_order;
    EXPECT_CALL(*shared, Step).Times(100).WillRepeatedly(Return(1)).RetiresOnSaturation();
  }
  static void TearDownTestSuite() { delete shared; }
  const int index = int(testing::internal::ThreadIndex());
};
TEST_SUITE_GRID(DISABLED_Threads, 2, 70);

TEST_F(DISABLED_Threads, CountEachCallOfOneMock) { EXPECT_EQ(shared->Step(index), 1); }

TEST_F(DISABLED_Threads, HaveTheirOwnMocksAtOneAddress) {
  std::aligned_storage_t<sizeof(MockMachine)> room;
  MockMachine *mock = index == 71 ? (MockMachine *)new (&room) StrictMock<MockMachine> : new (&room) NiceMock<MockMachine>;
  InSequence in_order;
  EXPECT_CALL(*mock, Step(index));
  if (index != 5) mock->Step(index);
  mock->Read(0);
  mock->~MockMachine();
}

TEST(DISABLED_Leaks, OnOneThread) {
  const int index = int(testing::internal::ThreadIndex());
  std::aligned_storage_t<sizeof(MockMachine)> room;
  MockMachine *mock = new (&room) MockMachine;
  EXPECT_CALL(*mock, Step).Times(AnyNumber());
  if (index == 9) Mock::AllowLeak(mock);
  if (index != 9 && index != 33) mock->~MockMachine();
}
TEST_GRID(DISABLED_Leaks, OnOneThread, 1, 40);
#endif

int main(int argc, char **argv) {
  InitGoogleMock(&argc, argv);
  state = atoi(argv[argc - 1]);
  return RUN_ALL_TESTS();
}
