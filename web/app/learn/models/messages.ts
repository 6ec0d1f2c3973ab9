import { translator, type Translate } from '../../../element/i18n.js';

const en = {
  eruption: 'Eruption',
  wait: 'Wait (min)',
  geyserExpect: 'E-step: each wait gets its chance of each state.',
  geyserMaximize: 'M-step: the states and their transitions are refitted.',
  geyserFit: 'The chance of a long wait: {afterShort}% after a short one, and {afterLong}% after a long one.',
  year: 'Year',
  flow: 'Flow (10⁸ m³)',
  nileExpect: 'E-step: the level is estimated for each year.',
  nileMaximize: 'M-step: the two variances are refitted.',
  nileFit: 'Standard deviations: {drift} for a step of the level, and {noise} for the noise.',
  dose: 'Dose',
  reading: 'Reading',
  fit: 'Fit',
  truth: 'Truth',
  limitExpect: 'E-step: each censored reading is filled in.',
  limitMaximize: 'M-step: least squares refits the line.',
  limitFit: 'The slope is {slope}. The true slope is {truth}.',
};

const ko: typeof en = {
  eruption: '분출',
  wait: '대기 시간(분)',
  geyserExpect: 'E 단계: 대기 시간마다 각 상태의 확률을 구합니다.',
  geyserMaximize: 'M 단계: 상태와 전이 확률을 다시 맞춥니다.',
  geyserFit: '긴 대기가 이어질 확률은 짧은 대기 뒤 {afterShort}%, 긴 대기 뒤 {afterLong}%입니다.',
  year: '연도',
  flow: '유량(10⁸ m³)',
  nileExpect: 'E 단계: 해마다의 수준을 추정합니다.',
  nileMaximize: 'M 단계: 두 분산을 다시 맞춥니다.',
  nileFit: '표준편차: 수준의 변화 {drift}, 잡음 {noise}.',
  dose: '용량',
  reading: '측정값',
  fit: '적합',
  truth: '참값',
  limitExpect: 'E 단계: 중도절단된 측정값을 채웁니다.',
  limitMaximize: 'M 단계: 최소제곱법으로 직선을 다시 맞춥니다.',
  limitFit: '기울기는 {slope}입니다. 참 기울기는 {truth}입니다.',
};

const ja: typeof en = {
  eruption: '噴出',
  wait: '待ち時間（分）',
  geyserExpect: 'Eステップ：待ち時間ごとに各状態の確率を求めます。',
  geyserMaximize: 'Mステップ：状態と遷移確率を当てはめ直します。',
  geyserFit: '長い待ちが続く確率は、短い待ちの後で{afterShort}%、長い待ちの後で{afterLong}%です。',
  year: '年',
  flow: '流量（10⁸ m³）',
  nileExpect: 'Eステップ：各年の水準を推定します。',
  nileMaximize: 'Mステップ：2つの分散を当てはめ直します。',
  nileFit: '標準偏差：水準の変化は{drift}、ノイズは{noise}。',
  dose: '用量',
  reading: '測定値',
  fit: '当てはめ',
  truth: '真の直線',
  limitExpect: 'Eステップ：打ち切られた測定値を補います。',
  limitMaximize: 'Mステップ：最小二乗法で直線を当てはめ直します。',
  limitFit: '傾きは{slope}です。真の傾きは{truth}です。',
};

export type Text = Translate<keyof typeof en>;

/** The Korean and Japanese are model-made. */
export const textIn = (language: string): Text => translator({ en, ko, ja }, language);
