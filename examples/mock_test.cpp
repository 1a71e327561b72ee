// gpuc-c++ examples/mock_test.cpp -o mock_test.elf && gpu-loader --threads 4 mock_test.elf
#include <gmock/gmock.h>

using testing::ElementsAre;
using testing::Return;

struct Sensor {
  virtual ~Sensor() = default;
  virtual int Read(int channel) = 0;
};

static std::vector<int> ReadAll(Sensor &sensor, int channels) {
  assert(channels > 0);
  std::vector<int> values(channels);
  for (int channel = 0; channel < channels; channel++) values[channel] = sensor.Read(channel);
  return values;
}

struct MockSensor : Sensor {
  MOCK_METHOD(int, Read, (int), (override));
};

TEST(ReadAll, AsksEachChannelInTurn) {
  MockSensor sensor;
  const testing::InSequence in_order;
  EXPECT_CALL(sensor, Read(0)).WillOnce(Return(5));
  EXPECT_CALL(sensor, Read(1)).WillOnce(Return(7));
  EXPECT_THAT(ReadAll(sensor, 2), ElementsAre(5, 7));
}

TEST(ReadAllDeathTest, NeedsAChannel) {
  MockSensor sensor;
  EXPECT_DEATH(ReadAll(sensor, 0), "channels > 0");
}
