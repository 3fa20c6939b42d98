// The controller's prompts, holds and alerts, a sentence each. `{}` is a hand or a number.
// Each phrase in Simplified Chinese, Traditional Chinese and French.

export default {
  "Open betting": ["开始下注", "開始下注", "Ouvrir les jeux"],
  "Enter the result": ["输入结果", "輸入結果", "Saisir le résultat"],
  "Shuffle and start a new shoe": [
    "洗牌并开始新靴",
    "洗牌並開始新靴",
    "Mélanger et ouvrir un sabot",
  ],
  "Key in the burn card": ["输入销牌牌面", "輸入銷牌牌面", "Saisir la carte brûlée"],
  "Turn the burn card": ["翻开首张销牌", "翻開首張銷牌", "Retourner la carte à brûler"],
  "Burn {}": ["销牌 {} 张", "銷牌 {} 張", "Brûler {}"],
  "Card to {}": ["发牌给{}", "發牌給{}", "Carte\u00a0: {}"],
  "Kept card to {}.": ["留牌发给{}。", "留牌發給{}。", "Carte gardée\u00a0: {}."],
  "{} draws": ["{}补牌", "{}補牌", "{} tire"],
  "{} stands.": ["{}不补牌。", "{}不補牌。", "{} reste."],
  "Both stand.": ["双方不补牌。", "雙方不補牌。", "Les deux restent."],
  "No more cards.": ["不再补牌。", "不再補牌。", "Plus de carte."],
  "Natural {}.": ["例牌 {} 点。", "例牌 {} 點。", "{} naturel."],
  "Show {}": ["{}开牌", "{}開牌", "Abattre\u00a0: {}"],
  "Key in the card for {}": ["输入{}的牌", "輸入{}的牌", "Saisir la carte\u00a0: {}"],
  "Follow the shoe": ["按牌靴指示发牌", "按牌靴指示發牌", "Suivre le sabot"],
  "Checking the cards": ["正在核对牌面", "正在核對牌面", "Vérification des cartes"],
  "Press the result button": ["请按结果键", "請按結果鍵", "Appuyer sur le bouton de résultat"],
  "Confirm {} {}, {} {}": [
    "确认{} {} 点，{} {} 点",
    "確認{} {} 點，{} {} 點",
    "Valider {} {}, {} {}",
  ],
  "Check the cards by eye, then confirm {} {}, {} {}": [
    "目视核对后确认{} {} 点，{} {} 点",
    "目視核對後確認{} {} 點，{} {} 點",
    "Vérifier à l’œil, puis valider {} {}, {} {}",
  ],
  "Call the supervisor.": ["请呼叫主任。", "請呼叫主任。", "Appeler le chef de table."],
  "Stop dealing.": ["停止发牌。", "停止發牌。", "Arrêter la donne."],
  "The camera and the shoe disagree about a card.": [
    "摄像头与牌靴读牌不一致。",
    "鏡頭與牌靴讀牌不一致。",
    "La caméra et le sabot divergent sur une carte.",
  ],
  "The camera sees a card in the wrong hand.": [
    "摄像头发现有牌放错位置。",
    "鏡頭發現有牌放錯位置。",
    "La caméra voit une carte dans la mauvaise main.",
  ],
  "The camera sees a card that was not dealt.": [
    "摄像头发现一张未发出的牌。",
    "鏡頭發現一張未發出的牌。",
    "La caméra voit une carte qui n’a pas été donnée.",
  ],
  "The cards were not drawn as the rules require.": [
    "补牌不符合规则。",
    "補牌不符合規則。",
    "Le tirage n’a pas suivi les règles.",
  ],
  "The shoe's result does not match its cards.": [
    "牌靴的结果与牌面不符。",
    "牌靴的結果與牌面不符。",
    "Le résultat du sabot contredit ses cartes.",
  ],
  "The shoe gave two readings of one card.": [
    "牌靴对同一张牌给出两种读数。",
    "牌靴對同一張牌給出兩種讀數。",
    "Le sabot a lu une carte de deux façons.",
  ],
  "More copies of a card have come out than the shoe holds.": [
    "同一张牌出现的次数超过牌靴所含。",
    "同一張牌出現的次數超過牌靴所含。",
    "Une carte est sortie plus de fois que le sabot n’en contient.",
  ],
  "The shoe has too few cards to finish the coup.": [
    "剩余的牌不足以完成本局。",
    "剩餘的牌不足以完成本局。",
    "Il reste trop peu de cartes pour finir le coup.",
  ],
  "The new settings cannot finish this coup.": [
    "新设置无法完成本局。",
    "新設定無法完成本局。",
    "Les nouveaux réglages ne permettent pas de finir ce coup.",
  ],
  "Cards are waiting that may have been played in the last coup.": [
    "待处理的牌可能已用于上一局。",
    "待處理的牌可能已用於上一局。",
    "Des cartes en attente ont peut-être servi au coup précédent.",
  ],
  "Extra card.": ["多抽了一张牌。", "多抽了一張牌。", "Carte en trop."],
  "The shoe could not read a card.": [
    "牌靴未能读出一张牌。",
    "牌靴未能讀出一張牌。",
    "Le sabot n’a pas pu lire une carte.",
  ],
  "The shoe restarted during the coup.": [
    "牌靴在本局中重启。",
    "牌靴在本局中重新啟動。",
    "Le sabot a redémarré pendant le coup.",
  ],
  "Messages from the shoe were lost.": [
    "牌靴的消息丢失。",
    "牌靴的訊息遺失。",
    "Des messages du sabot ont été perdus.",
  ],
  "The shoe went unheard, and cards may have left it.": [
    "牌靴曾失联，其间可能有牌抽出。",
    "牌靴曾失聯，其間可能有牌抽出。",
    "Le sabot est resté muet ; des cartes ont pu en sortir.",
  ],
  "The shoe reported a card that does not fit this coup.": [
    "牌靴报告的牌与本局不符。",
    "牌靴報告的牌與本局不符。",
    "Le sabot signale une carte étrangère à ce coup.",
  ],
  "The shoe left this coup before it was complete.": [
    "牌靴在本局完成前已转入下一局。",
    "牌靴在本局完成前已轉入下一局。",
    "Le sabot a quitté ce coup avant sa fin.",
  ],
  "The coup was ended by force on the shoe.": [
    "本局在牌靴上被强制结束。",
    "本局在牌靴上被強制結束。",
    "Le coup a été clos de force sur le sabot.",
  ],
  "A card is face up in the shoe.": [
    "牌靴中有牌面朝上。",
    "牌靴中有牌面朝上。",
    "Une carte est retournée dans le sabot.",
  ],
  "A card is face up in the shoe. Draw it and set it aside.": [
    "牌靴中有牌面朝上。请将其抽出并放在一旁。",
    "牌靴中有牌面朝上。請將其抽出並放在一旁。",
    "Une carte est retournée dans le sabot. Tirez-la et mettez-la de côté.",
  ],
  "A card was exposed while betting was open.": [
    "下注期间有牌曝光。",
    "下注期間有牌曝光。",
    "Une carte a été vue pendant les mises.",
  ],
  "Two cards came out together.": [
    "两张牌同时抽出。",
    "兩張牌同時抽出。",
    "Deux cartes sont sorties ensemble.",
  ],
  "A card was put on the wrong hand.": [
    "有牌放错位置。",
    "有牌放錯位置。",
    "Une carte est allée à la mauvaise main.",
  ],
  "A card was dropped.": ["有牌掉落。", "有牌掉落。", "Une carte est tombée."],
  "The dealer reports an equipment fault.": [
    "荷官报告设备故障。",
    "荷官報告設備故障。",
    "Le croupier signale une panne.",
  ],
  "The dealer asks for a ruling.": [
    "荷官请求裁决。",
    "荷官請求裁決。",
    "Le croupier demande une décision.",
  ],
  "The shoe went unheard.": ["牌靴曾失联。", "牌靴曾失聯。", "Le sabot est resté muet."],
  "Check that no card left it.": [
    "请确认没有牌被抽出。",
    "請確認沒有牌被抽出。",
    "Vérifier qu’aucune carte n’en est sortie.",
  ],
  "The shoe was dealt from after its last hand.": [
    "最后一局之后仍有牌抽出。",
    "最後一局之後仍有牌抽出。",
    "Des cartes ont été tirées après le dernier coup.",
  ],
  "A card was drawn while betting was open.": [
    "下注期间有牌抽出。",
    "下注期間有牌抽出。",
    "Une carte a été tirée pendant les mises.",
  ],
  "Discard it.": ["请销掉该牌。", "請銷掉該牌。", "L’écarter."],
  "Messages from the shoe were lost between coups.": [
    "两局之间牌靴的消息丢失。",
    "兩局之間牌靴的訊息遺失。",
    "Des messages du sabot ont été perdus entre deux coups.",
  ],
  "The new settings have ended the last shoe.": [
    "新设置已结束上一靴。",
    "新設定已結束上一靴。",
    "Les nouveaux réglages ont mis fin au dernier sabot.",
  ],
  "Changed settings take effect with the next shoe.": [
    "新设置从下一靴起生效。",
    "新設定從下一靴起生效。",
    "Les nouveaux réglages valent dès le prochain sabot.",
  ],
};
