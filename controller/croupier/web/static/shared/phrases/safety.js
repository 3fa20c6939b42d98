// Why the table takes no bets, or doubts the ones that stand.
// Each phrase in Simplified Chinese, Traditional Chinese and French.

export default {
  "No bets while another controller has this table's id.": [
    "另一台控制器正使用本桌编号，暂停下注。",
    "另一台控制器正使用本桌編號，暫停下注。",
    "Pas de mises tant qu’un autre contrôleur porte l’identifiant de cette table.",
  ],
  "No bets while the shoe cannot be heard.": [
    "牌靴失联，暂停下注。",
    "牌靴失聯，暫停下注。",
    "Pas de mises tant que le sabot reste muet.",
  ],
  "Reconnect it, or call the supervisor.": [
    "请重新连接，或呼叫主任。",
    "請重新連接，或呼叫主任。",
    "Le rebrancher, ou appeler le chef de table.",
  ],
  "A card was pulled.": ["有牌被抽动。", "有牌被抽動。", "Une carte a été tirée."],
  "Deal without bets, or call the supervisor.": [
    "请发一局不下注的牌，或呼叫主任。",
    "請發一局不下注的牌，或呼叫主任。",
    "Donner sans mises, ou appeler le chef de table.",
  ],
  "The camera sees a new card.": [
    "摄像头发现一张新牌。",
    "鏡頭發現一張新牌。",
    "La caméra voit une nouvelle carte.",
  ],
  "Clear the felt, or call the supervisor.": [
    "请清理桌面，或呼叫主任。",
    "請清理桌面，或呼叫主任。",
    "Dégager le tapis, ou appeler le chef de table.",
  ],
  "The shoe's messages came late.": [
    "牌靴的消息有延迟。",
    "牌靴的訊息有延遲。",
    "Les messages du sabot sont arrivés en retard.",
  ],
  "Bets may have followed a card.": [
    "可能有人在出牌后下注。",
    "可能有人在出牌後下注。",
    "Des mises ont pu suivre la sortie d’une carte.",
  ],
  "A card was pulled during betting.": [
    "下注期间有牌被抽动。",
    "下注期間有牌被抽動。",
    "Une carte a été tirée pendant les mises.",
  ],
  "The camera saw a card during betting.": [
    "下注期间摄像头发现有牌。",
    "下注期間鏡頭發現有牌。",
    "La caméra a vu une carte pendant les mises.",
  ],
  "Another controller has this table's id.": [
    "另一台控制器正使用本桌编号。",
    "另一台控制器正使用本桌編號。",
    "Un autre contrôleur porte l’identifiant de cette table.",
  ],
  "It may have taken these bets too.": [
    "它可能也接受了这些投注。",
    "它可能也接受了這些投注。",
    "Il a pu prendre ces mises lui aussi.",
  ],
  "Let the bets stand": ["投注有效", "投注有效", "Maintenir les mises"],
  "Stop one first.": ["请先停止其中一台。", "請先停止其中一台。", "En arrêter un d’abord."],
  "Start a new shoe, or join the one in play": [
    "开始新靴，或加入进行中的牌靴",
    "開始新靴，或加入進行中的牌靴",
    "Ouvrir un sabot, ou reprendre celui en cours",
  ],
  "These cards may belong to a coup or a burn that the journal has lost.": [
    "这些牌可能属于日志中丢失的一局或销牌。",
    "這些牌可能屬於日誌中遺失的一局或銷牌。",
    "Ces cartes sont peut-être d’un coup ou d’un brûlage que le journal a perdu.",
  ],
  "The journal lacks some earlier play.": [
    "日志缺少部分先前的记录。",
    "日誌缺少部分先前的記錄。",
    "Il manque au journal une partie du jeu passé.",
  ],
  "Have a supervisor reconcile its open bets and debts.": [
    "请主任核对未结算的投注和欠款。",
    "請主任核對未結算的投注和欠款。",
    "Faire rapprocher les mises et les dettes en cours par le chef de table.",
  ],
  "Part of the journal is damaged.": [
    "日志部分损坏。",
    "日誌部分損壞。",
    "Une partie du journal est endommagée.",
  ],
  "Have it verified against a backup.": [
    "请对照备份进行校验。",
    "請對照備份進行驗證。",
    "Le faire vérifier avec une sauvegarde.",
  ],
  "The journal's files were deleted, moved or cut short.": [
    "日志文件已被删除、移动或截断。",
    "日誌檔案已被刪除、移動或截斷。",
    "Les fichiers du journal ont été supprimés, déplacés ou tronqués.",
  ],
  "Put them back, or restart the controller.": [
    "请放回文件，或重启控制器。",
    "請放回檔案，或重新啟動控制器。",
    "Les remettre en place, ou redémarrer le contrôleur.",
  ],
};
